#pragma once

// What mlr::compiled is for double, for the tests of float and long double: the heaviest templates
// are instantiated once, in float.cpp and long_double.cpp, and not in each test's unit.

#include <mlr/lm.hpp>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords and types.
#define MLR_TEST_INSTANTIATE_FOR_SCALAR(prefix, T)                                 \
  prefix class BasicColumn<T>;                                                     \
  prefix class BasicDataFrame<T>;                                                  \
  prefix class BasicFormula<T>;                                                    \
  prefix class BasicDesignSpec<T>;                                                 \
  prefix class BasicDesignMatrix<T>;                                               \
  prefix class detail::Compiler<T>;                                                \
  prefix class detail::Evaluator<T>;                                               \
  prefix class detail::DesignRows<T>;                                              \
  prefix class detail::SufficientStatistics<T>;                                    \
  prefix class CoefficientEstimates<T>;                                            \
  prefix class Estimates<T>;                                                       \
  prefix class FormulaFit<T, Estimates<T>>;                                        \
  prefix class BasicLinearFit<T>;                                                  \
  prefix class BasicLinearModel<T>;                                                \
  prefix BasicLinearModel<T> lm(const BasicFormula<T>&, const BasicDataFrame<T>&); \
  prefix BasicLinearModel<T> lm(const BasicFormula<T>&, const BasicDataFrame<T>&, const LmOptions&)

#define MLR_TEST_INSTANTIATE_SOLVER(prefix, Real) \
  prefix class detail::Accumulator<Real>;         \
  prefix class detail::GramSolver<Real>;          \
  prefix class detail::Solver<Real>
// NOLINTEND(bugprone-macro-parentheses)

namespace mlr {

MLR_TEST_INSTANTIATE_FOR_SCALAR(extern template, float);
MLR_TEST_INSTANTIATE_FOR_SCALAR(extern template, long double);
MLR_TEST_INSTANTIATE_SOLVER(extern template, long double);

}  // namespace mlr
