#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/covariance/decompositions.hpp>
#include <mlr/covariance/products.hpp>
#include <mlr/diagnostics/limits.hpp>
#include <mlr/diagnostics/residuals/autocorrelation.hpp>
#include <mlr/diagnostics/residuals/auxiliary.hpp>
#include <mlr/diagnostics/residuals/differenced_rows.hpp>
#include <mlr/distributions/quadratic_form.hpp>

namespace mlr {
namespace detail {

inline constexpr std::size_t min_rows_for_normal_approximation = 100;

/// The distribution of DW = e'A e / e'e under independent normal errors, at its observed value d. A
/// is the first-difference form, Q an orthonormal basis of the weighted X, and M = I - Q Q'.
template <Scalar Real>
struct NullDistribution {
  Real mean;
  Real lower_tail;
};

template <Scalar Real>
Real compute_durbin_watson(std::span<const Real> unit_residuals) {
  Real sum_of_squares = 0;
  for (std::size_t i = 1; i < unit_residuals.size(); ++i) {
    const Real step = unit_residuals[i] - unit_residuals[i - 1];
    sum_of_squares += step * step;
  }
  return sum_of_squares / static_cast<Real>(unit_residuals.size());
}

/// The exact distribution, for a fit whose rows lie in one tile. With z standard normal,
///
///   P(DW < d) = P(z'M (A - d I) M z < 0),   E(DW) = tr(M A) / (n - p).
template <Scalar T, Scalar Real = Working<T>>
NullDistribution<Real> compute_exact_null(const BasicLinearModel<T>& model, Real d) {
  const InstructionSet set = Access::statistics(model).instruction_set();
  const Index n = model.nobs();
  assert(to_size(n) <= tile_rows);
  TileCursor<Real> cursor(Access::design_rows(model), set);
  cursor.move_to(0, to_size(n));
  Matrix<Real> q(n, model.rank());
  OrthonormalRows<Real>(model).write(cursor, 0, 1, q.data(), to_size(n));
  const Matrix<Real> m = Matrix<Real>::Identity(n, n) - multiply(q, transpose(q), set);
  Matrix<Real> product(n, n);  // (A - d I) M.
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < n; ++i) {
      product(i, j) = (2 - d) * m(i, j) - m(i > 0 ? i - 1 : i, j) - m(i + 1 < n ? i + 1 : i, j);
    }
  }
  return {d + product.trace() / static_cast<Real>(model.df_residual()),
          quadratic_form_lower_tail(compute_eigenvalues(multiply(m, product, set)))};
}

/// The normal distribution with the exact moments. With m = n - p,
///
///   E = tr(M A) / m,   Var = 2 (tr((M A)^2) - E tr(M A)) / (m (m + 2)),
///   tr(M A) = 2 (n - 1) - tr(Q'A Q),   tr((M A)^2) = 2 (3 n - 4) - 2 tr(Q'A^2 Q) + tr((Q'A Q)^2).
template <Scalar T, Scalar Real = Working<T>>
NullDistribution<Real> approximate_null(const BasicLinearModel<T>& model, Real d) {
  // Q'A Q = lag1, and Q'A^2 Q = 4 lag1 - lag2.
  const Matrix<Real> lag1 = DifferencedRows<T>(model, 0).compute_whitened_gram();
  const Matrix<Real> lag2 = DifferencedRows<T>(model, 1).compute_whitened_gram();
  const auto n = static_cast<Real>(model.nobs());
  Real trace = 2 * (n - 1);
  Real trace_of_square = 2 * (3 * n - 4);
  for (Index j = 0; j < lag1.cols(); ++j) {
    trace -= lag1(j, j);
    trace_of_square -= 2 * (4 * lag1(j, j) - lag2(j, j));
    for (Index i = 0; i < lag1.rows(); ++i) trace_of_square += lag1(i, j) * lag1(i, j);
  }
  const auto df = static_cast<Real>(model.df_residual());
  const Real mean = trace / df;
  const Real variance = 2 * (trace_of_square - trace * mean) / (df * (df + 2));
  return {mean, normal_upper_tail((mean - d) / std::sqrt(variance))};
}

/// The effect size is (E(DW) - d) / 2: the lag-1 correlation beyond what the fit itself induces.
template <Scalar T, Scalar Real = Working<T>>
TestWithEffect<T> test_durbin_watson(const BasicLinearModel<T>& model,
                                     std::span<const Real> residuals) {
  TestWithEffect<T> result{{"Durbin-Watson", "DW"}};
  if (residuals.empty()) return result;
  const Real d = compute_durbin_watson(residuals);
  result.test.statistic = static_cast<T>(d);
  if (model.df_residual() == 1) return result;  // The design alone then fixes d.
  const NullDistribution<Real> null = residuals.size() < min_rows_for_normal_approximation
                                          ? compute_exact_null(model, d)
                                          : approximate_null(model, d);
  result.test.p_value = static_cast<T>(null.lower_tail);
  result.effect_size = static_cast<T>(std::clamp((null.mean - d) / 2, Real{-1}, Real{1}));
  return result;
}

template <Scalar T, Scalar Real = Working<T>>
BasicResidualTest<T> test_breusch_godfrey(const BasicLinearModel<T>& model,
                                          std::span<const Real> residuals, std::size_t order) {
  BasicResidualTest<T> test{"Breusch-Godfrey", "LM"};
  if (residuals.empty()) return test;
  const auto write_lags = [&](auto& cursor, Real* out) {
    for (std::size_t lag = 1; lag <= order; ++lag, out += tile_stride) {
      for (std::size_t i = 0, row = cursor.first(); i < cursor.rows(); ++i, ++row) {
        out[i] = row >= lag ? residuals[row - lag] : 0;
      }
      divide_by_root_weights(cursor.tile(), out);
    }
  };
  const auto solution =
      solve_auxiliary<T>(model, {.added = order, .write = write_lags, .residuals = residuals});
  const ExtraSumOfSquares<Real> gain(solution, order);
  set_lagrange_multiplier_test(test, solution, gain.value, gain.df);
  return test;
}

}  // namespace detail

template <Scalar T>
BasicResidualTest<T> durbin_watson(const BasicLinearModel<T>& model) {
  detail::require_at_most(detail::Access::layout(model.spec()).raw_columns(),
                          "column and level count", max_diagnostic_columns,
                          "max_diagnostic_columns", "use breusch_godfrey");
  return detail::test_durbin_watson(model, detail::as_span(detail::compute_unit_residuals(model)))
      .test;
}

template <Scalar T>
BasicResidualTest<T> breusch_godfrey(const BasicLinearModel<T>& model, int order) {
  if (order < 1) {
    detail::throw_error<FitError>(
        {"the order is ", std::to_string(order), ", but it must be at least 1"});
  }
  const auto lags = static_cast<std::size_t>(order);
  detail::require_at_most(lags, "order", max_breusch_godfrey_order, "max_breusch_godfrey_order",
                          "test fewer lags");
  return detail::test_breusch_godfrey(model, detail::as_span(detail::compute_unit_residuals(model)),
                                      lags);
}

MLR_INSTANTIATE(DIAGNOSTICS, ResidualTest durbin_watson(const LinearModel&));
MLR_INSTANTIATE(DIAGNOSTICS, ResidualTest breusch_godfrey(const LinearModel&, int));

}  // namespace mlr
