#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/parallel.hpp>
#include <mlr/core/result_limit.hpp>
#include <mlr/groups/group_keys.hpp>
#include <mlr/groups/grouped_design.hpp>
#include <mlr/groups/lm_by.hpp>
#include <mlr/groups/refitter.hpp>

namespace mlr {
namespace detail {

template <Scalar T>
void store_group_fit(const Estimates<T>& estimates, std::size_t group, BasicGroupFits<T>& fits) {
  const Index row = to_index(group);
  const Index size = estimates.coefficients().size();
  for (Index j = 0; j < size; ++j) {
    const BasicCoefficient<T> coefficient = estimates.coefficient(j);
    fits.coefficients(row, j) = coefficient.estimate;
    fits.std_errors(row, j) = coefficient.std_error;
    fits.t_values(row, j) = coefficient.t_value;
    fits.p_values(row, j) = coefficient.p_value;
  }
  fits.sigma[row] = estimates.sigma();
  fits.r_squared[row] = estimates.r_squared();
  fits.nobs[group] = estimates.nobs();
  fits.df_residual[group] = estimates.df_residual();
  fits.status[group] = estimates.rank() < size ? GroupStatus::rank_deficient : GroupStatus::ok;
}

/// Fits the rows of `all` at `indices` as a frame of their own: robust errors need a second pass,
/// and cluster columns that are not in the tiles.
template <Scalar T>
BasicLinearFit<T> fit_as_frame(const DesignRows<T>& all, std::span<const std::size_t> indices,
                               const LmOptions& options) {
  std::vector<std::size_t> rows(indices.begin(), indices.end());
  for (std::size_t& row : rows) row = all.original_row(row);
  const auto bind = [&](RowCheck check) {
    return DesignRows<T>::apply(all.shared_spec(), all.data().take(rows), RowUse::fit, check, 1);
  };
  return fit_rows<T>(bind, options, KeepRows::yes).fit;
}

template <Scalar T>
BasicGroupFits<T> fit_groups(const GroupedDesign<T>& design, LmOptions options) {
  const DesignRows<T>& all = design.rows();
  const std::size_t count = design.kept.size();
  BasicGroupFits<T> fits{.names = all.spec().coding().names,
                         .status = std::vector(count, GroupStatus::failed),
                         .messages = design.errors};
  require_result_cells(count, fits.names.size());
  fits.coefficients.setConstant(to_index(count), std::ssize(fits.names), missing<T>);
  fits.std_errors = fits.t_values = fits.p_values = fits.coefficients;
  fits.r_squared = fits.sigma.setConstant(to_index(count), missing<T>);
  fits.nobs = fits.df_residual = std::vector<Index>(count);
  std::optional<StoredRows<Working<T>>> stored;
  if (!is_robust(options)) stored.emplace(all);
  // A task has about 8 tiles of rows: adjacent groups share cache lines of the result.
  const auto task_size =
      std::clamp<std::size_t>(tile_rows * 8 * count / (all.rows() + 1), 1, tile_rows);
  const std::size_t tasks = (count + task_size - 1) / task_size;
  std::vector<std::unique_ptr<Refitter<T>>> refitters(
      choose_worker_count(std::exchange(options.threads, 1), tasks));
  parallel_for(tasks, refitters.size(), [&](std::size_t task, std::size_t worker) {
    std::unique_ptr<Refitter<T>>& refitter = refitters[worker];
    if (stored && !refitter) refitter = std::make_unique<Refitter<T>>(*stored, all.spec(), options);
    for (std::size_t g = task * task_size; g < (std::min)(count, (task + 1) * task_size); ++g) {
      if (!fits.messages[g].empty()) continue;
      try {
        if (design.kept[g].empty()) {
          fits.status[g] = GroupStatus::no_rows;
        } else if (refitter) {
          store_group_fit(refitter->fit(design.kept[g]), g, fits);
        } else {
          store_group_fit<T>(fit_as_frame(all, design.kept[g], options), g, fits);
        }
      } catch (const Error& error) {
        fits.messages[g] = error.what();
      }
    }
  });
  return fits;
}

}  // namespace detail

template <Scalar T>
BasicDataFrame<T> BasicGroupFits<T>::to_frame() const {
  std::vector<std::size_t> group_of(status.size() * names.size());
  std::vector<std::size_t> term_of(group_of.size());
  for (std::size_t row = 0; row < group_of.size(); ++row) {
    group_of[row] = row / names.size();
    term_of[row] = row % names.size();
  }
  std::vector<std::string> column_names = groups.names();
  std::vector<BasicColumn<T>> columns = groups.take(group_of).columns();
  column_names.insert(column_names.end(), {"term", "estimate", "std_error", "t_value", "p_value",
                                           "sigma", "r_squared", "nobs", "df_residual", "status"});
  columns.push_back(make_column<T>(names).take(term_of));
  for (const Matrix<T>* table : {&coefficients, &std_errors, &t_values, &p_values}) {
    std::vector<T> values(group_of.size());
    for (std::size_t row = 0; row < values.size(); ++row) {
      values[row] = (*table)(detail::to_index(group_of[row]), detail::to_index(term_of[row]));
    }
    columns.push_back(BasicColumn<T>::numeric(std::move(values)));
  }
  std::vector<LevelCode> codes;
  codes.reserve(status.size());
  for (const GroupStatus group_status : status)
    codes.push_back(static_cast<LevelCode>(group_status));
  for (const BasicColumn<T>& column :
       {make_column<T>(sigma), make_column<T>(r_squared), make_column<T>(nobs),
        make_column<T>(df_residual),
        BasicColumn<T>::factor(codes, {"ok", "rank_deficient", "no_rows", "failed"})}) {
    columns.push_back(column.take(group_of));
  }
  return {std::move(column_names), std::move(columns)};
}

template <Scalar T>
BasicGroupFits<T> lm_by(const std::type_identity_t<BasicFormula<T>>& formula,
                        const BasicDataFrame<T>& data, const std::vector<std::string>& by,
                        const LmOptions& options) {
  detail::check_options(options);
  detail::require_response(formula);
  if (by.empty()) throw DataError("no grouping column is named; for one fit of all rows use lm");
  detail::validate_cluster_columns(data, options);
  const BasicDataFrame<T> grouping = detail::compute_group_keys<T>(formula, data, by);
  std::vector<detail::RowKeys> keys;
  for (const std::string& name : grouping.names())
    keys.push_back(detail::compute_sort_keys(grouping[name], name));
  const auto groups = detail::group_rows_by_combination(keys);
  const detail::GroupedDesign<T> design(
      detail::remove_grouping_terms(formula, data, grouping.names()), data, groups, options);
  BasicGroupFits<T> fits = detail::fit_groups(design, options);
  std::vector<std::size_t> first_rows(groups.size());
  for (std::size_t group = 0; group < groups.size(); ++group) first_rows[group] = groups[group][0];
  fits.groups = grouping.take(first_rows);
  return fits;
}

template <Scalar T>
BasicGroupFits<T> lm_by(const std::type_identity_t<BasicFormula<T>>& formula,
                        const BasicDataFrame<T>& data, std::string_view by,
                        const LmOptions& options) {
  return lm_by(formula, data, std::vector{std::string(by)}, options);
}

template <Scalar T>
BasicGroupFits<T> lm_by(const std::type_identity_t<BasicFormula<T>>& formula,
                        const BasicDataFrame<T>& data, std::initializer_list<std::string> by,
                        const LmOptions& options) {
  return lm_by(formula, data, std::vector<std::string>(by), options);
}

MLR_INSTANTIATE(GROUPS, struct BasicGroupFits<double>);
MLR_INSTANTIATE(GROUPS, GroupFits lm_by(const Formula&, const DataFrame&,
                                        const std::vector<std::string>&, const LmOptions&));
MLR_INSTANTIATE(GROUPS, GroupFits lm_by(const Formula&, const DataFrame&, std::string_view,
                                        const LmOptions&));
MLR_INSTANTIATE(GROUPS, GroupFits lm_by(const Formula&, const DataFrame&,
                                        std::initializer_list<std::string>, const LmOptions&));

}  // namespace mlr
