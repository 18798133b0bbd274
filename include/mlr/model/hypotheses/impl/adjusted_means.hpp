#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/inference/significance_level.hpp>
#include <mlr/model/hypotheses/adjusted_means.hpp>
#include <mlr/model/hypotheses/linear_combinations.hpp>
#include <mlr/model/hypotheses/reference_grid.hpp>
#include <mlr/model/hypotheses/table_rows.hpp>

namespace mlr {

template <Scalar T>
BasicDataFrame<T> BasicAdjustedMeans<T>::to_frame() const {
  BasicDataFrame<T> frame;
  frame.add("level", detail::extract_field(rows, &Row::level));
  frame.add("estimate", detail::extract_field(rows, &Row::estimate));
  frame.add("std_error", detail::extract_field(rows, &Row::std_error));
  frame.add("lower", detail::extract_field(rows, &Row::lower));
  return frame.add("upper", detail::extract_field(rows, &Row::upper));
}

template <Scalar T>
BasicDataFrame<T> BasicPairwiseDifferences<T>::to_frame() const {
  BasicDataFrame<T> frame;
  frame.add("first", detail::extract_field(rows, &Row::first));
  frame.add("second", detail::extract_field(rows, &Row::second));
  frame.add("estimate", detail::extract_field(rows, &Row::estimate));
  frame.add("std_error", detail::extract_field(rows, &Row::std_error));
  frame.add("t_value", detail::extract_field(rows, &Row::t_value));
  return frame.add("p_value", detail::extract_field(rows, &Row::p_value));
}

namespace detail {

/// The k-th smallest of m p-values becomes max_{i <= k} min(1, (m - i + 1) p_i) (Holm 1979).
template <Scalar T>
void apply_holm_correction(BasicPairwiseDifferences<T>& pairs) {
  std::multimap<T, T*> ascending;
  for (auto& row : pairs.rows) {
    if (!is_missing(row.p_value)) ascending.emplace(row.p_value, &row.p_value);
  }
  std::size_t remaining = ascending.size();
  T running_max = 0;
  for (const auto& [p_value, adjusted] : ascending) {
    running_max = (std::max)(running_max, (std::min)(T{1}, static_cast<T>(remaining--) * p_value));
    *adjusted = running_max;
  }
}

/// The population marginal means of Searle, Speed and Milliken (1980).
template <Scalar T>
BasicAdjustedMeans<T> compute_adjusted_means(FitWithRows<T> model, std::string_view factor,
                                             const MeansOptions& options) {
  using Real = Working<T>;
  const FitResult<T> fit = Access::result(*model.fit);
  const Real multiplier = compute_interval_multiplier<Real>(options.level, fit.df.inference);
  const ReferenceGrid<T> grid(model, factor, options.at);
  const CombinationEvaluator<T> evaluator(fit);
  const std::vector<std::string>& levels = grid.factor().levels();
  BasicAdjustedMeans<T> result{grid.factor().name, get_test_basis(fit), options.level};
  // Each mean has a weight for every coefficient, so all at once would take O(levels^2) memory.
  constexpr std::size_t batch_size = 64;
  for (std::size_t first = 0; first < levels.size(); first += batch_size) {
    std::vector<Combination<Real>> means((std::min)(batch_size, levels.size() - first));
    for (std::size_t i = 0; i < means.size(); ++i)
      means[i] = evaluator.evaluate(grid.make_row(first + i));
    const std::vector<Real> errors = evaluator.compute_std_errors(means);
    for (std::size_t i = 0; i < means.size(); ++i) {
      const Real mean = means[i].unscaled_estimate() + grid.offset();
      const Real half_width = multiplier * errors[i];
      result.rows.push_back({levels[first + i], static_cast<T>(mean), static_cast<T>(errors[i]),
                             static_cast<T>(mean - half_width), static_cast<T>(mean + half_width)});
    }
  }
  return result;
}

template <Scalar T>
BasicPairwiseDifferences<T> compute_differences(FitWithRows<T> model, std::string_view factor,
                                                const MeansOptions& options) {
  using Real = Working<T>;
  const FitResult<T> fit = Access::result(*model.fit);
  const ReferenceGrid<T> grid(model, factor, options.at);
  const std::vector<std::string>& levels = grid.factor().levels();
  if (levels.size() > max_compared_levels) {
    throw_error<FitError>({Quoted{factor}, " has ", levels.size(),
                           " levels, which exceeds max_compared_levels (", max_compared_levels,
                           "); test chosen pairs with linear_hypothesis()"});
  }
  std::vector<std::vector<Real>> rows(levels.size());
  for (std::size_t i = 0; i < levels.size(); ++i) rows[i] = grid.make_row(i);
  const CombinationEvaluator<T> evaluator(fit);
  BasicPairwiseDifferences<T> result{grid.factor().name, get_test_basis(fit)};
  for (std::size_t i = 0; i + 1 < levels.size(); ++i) {
    // A difference may be estimable although neither mean is, so it is formed first.
    std::vector<Combination<Real>> differences;
    for (std::size_t j = i + 1; j < levels.size(); ++j) {
      std::vector<Real> weights = rows[i];
      for (std::size_t k = 0; k < weights.size(); ++k) weights[k] -= rows[j][k];
      differences.push_back(evaluator.evaluate(std::move(weights)));
    }
    const std::vector<Real> errors = evaluator.compute_std_errors(differences);
    for (std::size_t k = 0; k < differences.size(); ++k) {
      const Real estimate = differences[k].unscaled_estimate();
      const bool is_negligible =
          fit.covariance.is_negligible(differences[k].estimate, differences[k].squared_norm());
      const Real t = is_negligible ? missing<Real> : quotient(estimate, errors[k]);
      const Real p = t_two_sided_tail(t, static_cast<Real>(fit.df.inference));
      result.rows.push_back({levels[i], levels[i + 1 + k], static_cast<T>(estimate),
                             static_cast<T>(errors[k]), static_cast<T>(t), static_cast<T>(p)});
    }
  }
  apply_holm_correction(result);
  return result;
}

MLR_INSTANTIATE(HYPOTHESES,
                AdjustedMeans compute_adjusted_means(FitWithRows<double>, std::string_view,
                                                     const MeansOptions&));
MLR_INSTANTIATE(HYPOTHESES,
                PairwiseDifferences compute_differences(FitWithRows<double>, std::string_view,
                                                        const MeansOptions&));

}  // namespace detail

MLR_INSTANTIATE(HYPOTHESES, struct BasicAdjustedMeans<double>);
MLR_INSTANTIATE(HYPOTHESES, struct BasicPairwiseDifferences<double>);

}  // namespace mlr
