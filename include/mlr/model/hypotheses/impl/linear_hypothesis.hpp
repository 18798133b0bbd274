#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/inference/orthonormal_set.hpp>
#include <mlr/model/hypotheses/hypothesis_parser.hpp>
#include <mlr/model/hypotheses/linear_combinations.hpp>
#include <mlr/model/hypotheses/linear_hypothesis.hpp>
#include <mlr/model/hypotheses/table_rows.hpp>

namespace mlr {

template <Scalar T>
BasicDataFrame<T> BasicHypothesisTest<T>::to_frame() const {
  BasicDataFrame<T> frame;
  frame.add("hypothesis", {detail::join(equations, ", ")}).add("df", {df});
  return frame.add("sum_sq", {sum_sq}).add("f_value", {f_value}).add("p_value", {p_value});
}

namespace detail {

enum class EquationStatus { independent, redundant, contradictory };

/// Compares an `equation`, given as its weights and then its value, with the `earlier` ones, and
/// adds it to them if it is independent. The data play no part, so their conditioning has no
/// effect.
template <Scalar T, Scalar Real>
EquationStatus add_equation(OrthonormalSet<Real>& earlier, std::vector<Real> equation) {
  constexpr Real tolerance = (std::max<Real>)(1e-12, 4 * epsilon<T>);
  if (earlier.add(equation, tolerance)) return EquationStatus::independent;
  Real max_error = tolerance * std::abs(equation.back());
  for (std::size_t k = 0; k < earlier.size(); ++k) {
    const Real overlap = earlier.dot(earlier[k].data(), equation.data());
    max_error += (tolerance * std::abs(overlap) + 16 * epsilon<Real>)*std::abs(earlier[k].back());
  }
  earlier.orthogonalize(equation);
  return std::abs(equation.back()) <= max_error ? EquationStatus::redundant
                                                : EquationStatus::contradictory;
}

/// Wald's test of Cb = r: F = (Cb - r)' (CVC')^-1 (Cb - r) / q for the q independent equations
/// (Greene, Econometric Analysis, chapter 5). Their whitened directions are orthonormalized first,
/// which leaves F unchanged and avoids squaring their condition number.
template <Scalar T>
BasicHypothesisTest<T> test_equations(const FitResult<T>& fit,
                                      const std::vector<LinearEquation<Working<T>>>& equations) {
  using Real = Working<T>;
  const std::vector<std::string>& names = fit.spec().coding().names;
  BasicHypothesisTest<T> result{.formula = format_expanded_formula(fit.spec()),
                                .basis = get_test_basis(fit),
                                .df_residual = to_index(fit.df.residual),
                                .rss = fit.rss};
  const CombinationEvaluator<T> evaluator(fit);
  OrthonormalSet<Real> stated(names.size());
  OrthonormalSet<Real> tested(fit.covariance.bread.rank);
  for (const LinearEquation<Real>& equation : equations) {
    std::string text = format_equation(equation, names);
    Combination<Real> sum = evaluator.evaluate(equation.weights);
    if (sum.aliased_column) {
      throw_error<FitError>(
          {Quoted{text}, " is not estimable: it depends on how the aliased coefficient ",
           Quoted{names[*sum.aliased_column]}, " is chosen; see the fit's warnings()"});
    }
    const Real value = equation.value / sum.unit;
    sum.weights.push_back(value);
    const EquationStatus status = add_equation<T>(stated, std::move(sum.weights));
    if (status == EquationStatus::contradictory)
      throw_error<FitError>({Quoted{text}, " contradicts itself or the equations before it"});
    sum.direction.push_back(sum.estimate - value);
    const bool is_tested =
        status == EquationStatus::independent && tested.add(std::move(sum.direction));
    (is_tested ? result.equations : result.redundant).push_back(std::move(text));
  }
  if (tested.size() == 0) throw FitError("the hypothesis restricts no coefficient");
  const BasicAnovaRow<T> row = test_restriction(fit, "", tested.to_restriction());
  result.df = row.df;
  if (!is_missing(fit.rss)) result.sum_sq = row.sum_sq;
  result.f_value = row.f_value;
  result.p_value = row.p_value;
  return result;
}

template <Scalar T>
BasicHypothesisTest<T> test_hypothesis(const FitResult<T>& fit,
                                       std::span<const std::string> texts) {
  std::vector<LinearEquation<Working<T>>> equations;
  for (const std::string& text : texts) {
    const auto parsed = HypothesisParser<Working<T>>(text, fit.spec().coding().names).parse();
    equations.insert(equations.end(), parsed.begin(), parsed.end());
  }
  return test_equations(fit, equations);
}

template <Scalar T>
BasicHypothesisTest<T> test_hypothesis(const FitResult<T>& fit, const Matrix<T>& weights,
                                       const Vector<T>& values) {
  if (to_size(weights.cols()) != fit.spec().coding().size()) {
    throw_error<FitError>({"the matrix has ", to_size(weights.cols()), " columns, but there are ",
                           fit.spec().coding().size(), " coefficients"});
  }
  if (values.size() != 0 && values.size() != weights.rows()) {
    throw_error<FitError>({"the matrix has ", to_size(weights.rows()), " rows, but there are ",
                           to_size(values.size()), " values"});
  }
  std::vector<LinearEquation<Working<T>>> equations;
  for (Index i = 0; i < weights.rows(); ++i) {
    LinearEquation<Working<T>>& equation = equations.emplace_back();
    if (values.size() != 0) equation.value = values[i];
    for (Index j = 0; j < weights.cols(); ++j) equation.weights.push_back(weights(i, j));
    if (!is_finite(equation.value) || !std::ranges::all_of(equation.weights, is_finite<Working<T>>))
      throw_error<DataError>({"row ", to_size(i + 1), " of the hypothesis holds NaN or infinity"});
  }
  return test_equations(fit, equations);
}

MLR_INSTANTIATE(HYPOTHESES, HypothesisTest test_hypothesis(const FitResult<double>&,
                                                           std::span<const std::string>));
MLR_INSTANTIATE(HYPOTHESES,
                HypothesisTest test_hypothesis(const FitResult<double>&, const Matrix<double>&,
                                               const Vector<double>&));

}  // namespace detail

MLR_INSTANTIATE(HYPOTHESES, struct BasicHypothesisTest<double>);

}  // namespace mlr
