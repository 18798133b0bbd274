#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/inference/orthonormal_set.hpp>
#include <mlr/model/hypotheses/model_comparison.hpp>
#include <mlr/model/hypotheses/nesting.hpp>
#include <mlr/model/hypotheses/same_data.hpp>
#include <mlr/model/hypotheses/table_rows.hpp>

namespace mlr::detail {

/// Tests each model against the one before it, by F = ((RSS_0 - RSS_1) / (rank_1 - rank_0)) / s^2
/// or by Wald's test of the added directions. The error variance s^2 and the covariance are those
/// of the largest model, in whose whitened coordinates all are embedded.
template <Scalar T>
class ModelComparison {
 public:
  using Real = Working<T>;

  explicit ModelComparison(std::span<const FitWithRows<T>> models)
      : models_(models), bases_(models_.size()) {
    if (models_.size() < 2) throw FitError("a comparison needs at least two models");
    for (std::size_t i = 1; i < models_.size(); ++i) {
      require_same_data(models_[i - 1], models_[i], name_pair(i - 1, i));
      if (fit(i).rank() >= largest().rank()) largest_ = i;
    }
    for (std::size_t i = 0; i < models_.size(); ++i) {
      if (i == largest_) continue;
      require_same_covariance(i);
      bases_[i] = require_nested(i, largest_, Access::sandwich(largest()) != nullptr);
      if (i == 0 || i - 1 == largest_) continue;
      const auto [inner, outer] = order_by_rank(i);
      require_nested(inner, outer, false);
    }
  }

  BasicAnovaTable<T> make_table() const {
    BasicAnovaTable<T> table = make_empty_table(Access::result(largest()), AnovaKind::comparison);
    for (std::size_t i = 0; i < models_.size(); ++i) {
      BasicAnovaRow<T> row = i == 0 ? BasicAnovaRow<T>() : test_pair(i);
      row.term = format_expanded_formula(fit(i).spec());
      row.df_residual = fit(i).df_residual();
      row.rss = fit(i).rss();
      table.rows.push_back(std::move(row));
    }
    return table;
  }

 private:
  const BasicLinearFit<T>& fit(std::size_t i) const { return *models_[i].fit; }
  const BasicLinearFit<T>& largest() const { return fit(largest_); }

  static std::string name_pair(std::size_t i, std::size_t j) {
    return concat({"models ", (std::min)(i, j) + 1, " and ", (std::max)(i, j) + 1});
  }

  /// Model i and the one before it, the smaller first.
  std::pair<std::size_t, std::size_t> order_by_rank(std::size_t i) const {
    return fit(i - 1).rank() <= fit(i).rank() ? std::pair(i - 1, i) : std::pair(i, i - 1);
  }

  void require_same_covariance(std::size_t i) const {
    const std::string name = get_test_basis(Access::result(fit(i))).covariance;
    if (name.empty() || name == get_test_basis(Access::result(largest())).covariance) return;
    throw_error<FitError>({"model ", i + 1, " has the covariance ", Quoted{name},
                           ", but the tests use that of model ", largest_ + 1,
                           ", the largest; fit it with the same one"});
  }

  /// Returns what `embed` finds.
  Matrix<Real> require_nested(std::size_t inner, std::size_t outer, bool with_basis) const {
    if (auto coordinates = embed(models_[inner], models_[outer], with_basis)) return *coordinates;
    if (models_[inner].rows == nullptr || models_[outer].rows == nullptr) {
      throw_error<FitError>(
          {name_pair(inner, outer),
           " are not known to be nested: without rows, one must be made of some of the other's "
           "terms, with the same intercept and data"});
    }
    throw_error<FitError>({name_pair(inner, outer),
                           " are not nested: ", Quoted{fit(outer).formula().to_string()},
                           " cannot reproduce ", Quoted{fit(inner).formula().to_string()},
                           "; compare such models by aic() or bic()"});
  }

  /// In the scaled units of the largest model.
  Real get_rss(std::size_t i) const {
    const Real unit =
        Access::solution(fit(i)).residual_unit() / Access::solution(largest()).residual_unit();
    return opaque(Access::solution(fit(i)).rss * unit) * unit;
  }

  /// The directions that `outer` has beyond those of `inner`.
  Restriction<Real> find_added_directions(std::size_t inner, std::size_t outer) const {
    const std::size_t rank = to_size(largest().rank());
    const Vector<Real> estimates = restrict_axes(Access::solution(largest()), 0, rank, 0).estimates;
    // While a direction is missing, some vector of any orthonormal basis has twice this part in it.
    const Real tolerance = 1 / (2 * std::sqrt(static_cast<Real>(rank)));
    OrthonormalSet<Real> span(rank);
    for (const std::size_t i : {inner, outer}) {
      for (std::size_t k = 0; k < to_size(fit(i).rank()); ++k) {
        if (i == largest_) {
          span.add_axis(k, tolerance);
        } else {
          const Real* const column = bases_[i].data() + (k + 1) * rank;
          span.add({column, column + rank}, tolerance);
        }
      }
    }
    const std::size_t shared = to_size(fit(inner).rank());
    Restriction<Real> restriction(rank, span.size() - shared);
    for (std::size_t k = shared; k < span.size(); ++k)
      restriction.set(k - shared, span[k].data(), span.dot(span[k].data(), estimates.data()));
    return restriction;
  }

  BasicAnovaRow<T> test_pair(std::size_t i) const {
    const auto [inner, outer] = order_by_rank(i);
    const FitResult<T> result = Access::result(largest());
    const Real difference = (std::max)(get_rss(inner) - get_rss(outer), Real{0});
    // In a perfect fit, the rounding error of the added directions would be infinitely significant.
    BasicAnovaRow<T> row =
        result.covariance.meat && !result.covariance.is_perfect_fit
            ? test_restriction(result, "", find_added_directions(inner, outer))
            : make_test_row<T>("", result.covariance.bread, fit(outer).rank() - fit(inner).rank(),
                               difference, quotient(difference, result.covariance.variance),
                               largest().df_inference());
    if (outer < inner) {
      row.df = -row.df;
      row.sum_sq = -row.sum_sq;
    }
    return row;
  }

  std::span<const FitWithRows<T>> models_;
  std::vector<Matrix<Real>> bases_;
  std::size_t largest_ = 0;
};

template <Scalar T>
BasicAnovaTable<T> compare_nested_models(const std::vector<FitWithRows<T>>& models) {
  return ModelComparison<T>(models).make_table();
}

MLR_INSTANTIATE(HYPOTHESES,
                AnovaTable compare_nested_models(const std::vector<FitWithRows<double>>&));

}  // namespace mlr::detail
