#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>

#include <mlr/online/windows/window_gram.hpp>
#include <mlr/solver/accuracy/escalation.hpp>
#include <mlr/solver/factorization/model_columns.hpp>

// A window is factorised once for every row, so small sizes use the unrolled LDL'. On x86 it is
// compiled for fused multiply-adds, whatever the flags of the build.
#if defined(MLR_HAS_WIDE_VECTORS)
#define MLR_TARGET_UNROLLED MLR_TARGET_AVX2 [[gnu::flatten]]
#else
#define MLR_TARGET_UNROLLED
#endif

namespace mlr::detail {

/// A consumer of a window's solution, which may be of a fixed size.
template <class Output, class Real>
concept WindowOutput = std::invocable<const Output&, const Solution<Real>&>;

/// The output of a caller that needs the whole solution. Others get a faster one on the stack.
struct KeepSolution {
  template <Scalar Real>
  void operator()(const Solution<Real>& /*solution*/) const {}
};

/// Solves a window in working precision. If the estimated error meets the tolerance, passes the
/// solution to `output` and returns true.
template <Scalar Real, std::size_t Size, std::size_t SolutionSize, WindowOutput<Real> Output>
MLR_INLINE bool factorize_window(LdltFactorization<Real, Size>& factorization,
                                 const WindowGram<Real, Size>& gram,
                                 const ModelColumns<Real>& model, InstructionSet set,
                                 Solution<Real, SolutionSize>& solution, const Output& output) {
  // The model's rank tolerance is not needed: a pivot near it fails the error estimate.
  RankRule<Real> rule{model.data_epsilon};
  if (model.constant) rule.constant = 0;
  if (!solve_tentatively(factorization, gram, rule, set, solution).meets_tolerance()) return false;
  solution.weight_totals.rows = (std::max)(gram.effective_rows, solution.rank);
  output(solution);
  return true;
}

template <std::size_t Size, WindowOutput<double> Output>
MLR_TARGET_UNROLLED bool factorize_unrolled(const WindowGram<double>& gram,
                                            const ModelColumns<double>& model,
                                            Solution<double>& full_solution, const Output& output) {
  constexpr InstructionSet unused = InstructionSet::portable;
  LdltFactorization<double, Size> factorization;
  if constexpr (std::same_as<Output, KeepSolution>) {
    return factorize_window(factorization, gram.to_working<Size>(), model, unused, full_solution,
                            output);
  } else {
    Solution<double, Size> solution;
    return factorize_window(factorization, gram.to_working<Size>(), model, unused, solution,
                            output);
  }
}

template <Scalar Real, WindowOutput<Real> Output>
using UnrolledFactorization = bool (*)(const WindowGram<Real>&, const ModelColumns<Real>&,
                                       Solution<Real>&, const Output&);

/// Null if there is none for this shape or this processor.
template <Scalar Real, WindowOutput<Real> Output, std::size_t Size = 2>
UnrolledFactorization<Real, Output> select_unrolled_factorization(
    [[maybe_unused]] const WindowShape& shape) {
  if constexpr (std::same_as<Real, double> && Size <= widest_vector) {
#if defined(MLR_HAS_WIDE_VECTORS)
    if (shape.set < InstructionSet::avx2) return nullptr;
#endif
    if (shape.size == Size) return &factorize_unrolled<Size, Output>;
    return select_unrolled_factorization<Real, Output, Size + 1>(shape);
  }
  return nullptr;
}

}  // namespace mlr::detail

#undef MLR_TARGET_UNROLLED
