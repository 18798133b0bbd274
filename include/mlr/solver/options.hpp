#pragma once

#include <optional>

namespace mlr {

/// The algorithm of a fit.
enum class Method {
  /// Normal equations in working precision where about 11 digits are then certain, and otherwise
  /// in twice or four times the precision. It is the fastest and the most accurate.
  automatic,
  /// Householder QR.
  qr,
  /// Working precision. The fit fails if fewer than six digits are certain.
  normal_equations,
};

/// The arithmetic that a fit was computed in.
enum class Arithmetic {
  working,      ///< Cross-products in working precision.
  refined,      ///< The same, corrected by a second pass over the residuals.
  twice,        ///< Cross-products in double-words: twice the precision.
  householder,  ///< Householder QR.
  quad_word,    ///< Cross-products in four times the precision, and reorthogonalization.
};

/// The variants of the kernels. They may differ in the last bits of a result, so naming one makes
/// results repeat across machines. One that the processor lacks falls back to the best it has.
enum class InstructionSet {
  portable,  ///< Plain C++, one number at a time.
  baseline,  ///< 128-bit vectors: SSE2 or NEON.
  avx2,
  avx512,
  best = avx512,
};

struct SolverOptions {
  Method method = Method::automatic;
  int threads = 0;  ///< 0 means every core that the process may use. Results do not depend on it.
  /// A column is aliased when the part that earlier columns leave unexplained is below this
  /// fraction of its centred norm, in [0, 1). The default is 1e-7 for a frame's columns, else 0.
  std::optional<double> tolerance{};
  InstructionSet instruction_set = InstructionSet::best;
};

}  // namespace mlr
