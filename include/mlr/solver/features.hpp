#pragma once

namespace mlr::detail {

/// The optional parts of the solver that a caller can reach. It is a template argument, so that a
/// header-only program compiles no others.
struct SolverFeatures {
  /// Indicator blocks, column maps and absorption, which only formulas produce.
  bool formulas = true;
  /// Method::qr, Method::normal_equations and InstructionSet::portable.
  bool options = true;
};

/// mlr::compiled holds one solver, with every feature.
constexpr SolverFeatures select_features([[maybe_unused]] SolverFeatures required) {
#if defined(MLR_COMPILED)
  return {};
#else
  return required;
#endif
}

inline constexpr SolverFeatures all_features{};
inline constexpr SolverFeatures default_formula_features = select_features({.options = false});
inline constexpr SolverFeatures matrix_features = select_features({.formulas = false});
inline constexpr SolverFeatures default_matrix_features =
    select_features({.formulas = false, .options = false});

}  // namespace mlr::detail
