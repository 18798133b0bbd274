#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/indices.hpp>
#include <mlr/core/memory.hpp>
#include <mlr/diagnostics/influence.hpp>
#include <mlr/model/root_weight.hpp>
#include <mlr/model/row_deletion.hpp>

namespace mlr {

template <Scalar T>
BasicDataFrame<T> BasicInfluence<T>::to_frame() const {
  BasicDataFrame<T> frame;
  if (names.cols() > 0) {
    frame.add("row", names.columns().front().take(row_indices));
  } else {
    std::vector<std::size_t> numbers = row_indices;
    for (std::size_t& number : numbers) ++number;
    frame.add("row", numbers);
  }
  frame.set_row_names("row").add("leverage", leverage).add("standardized", standardized);
  frame.add("studentized", studentized).add("cooks_distance", cooks_distance);
  frame.add("dffits", dffits);
  return frame;
}

template <Scalar T>
BasicInfluence<T> influence(const BasicLinearModel<T>& model) {
  using Real = Working<T>;
  const std::size_t n = detail::to_size(model.nobs());
  const auto allocate_column = [&] { return detail::allocate_vector<T>(n); };
  BasicInfluence<T> result{allocate_column(), allocate_column(), allocate_column(),
                           allocate_column(), allocate_column()};
  const Real inverse_rank = detail::quotient(Real{1}, static_cast<Real>(model.rank()));
  result.row_indices.reserve(n);
  detail::prefer_huge_pages(result.row_indices.data(), n * sizeof(std::size_t));
  result.row_indices.resize(n);
  detail::PressSum<T> errors(model);
  detail::visit_deletions(model, [&](auto& cursor, const detail::Deletion<Real>* rows) {
    detail::RowIndices indices;
    const detail::RowBlock block =
        detail::Access::design_rows(model).kept().block(cursor.first(), cursor.rows(), indices);
    for (std::size_t i = 0; i < block.count; ++i) {
      result.row_indices[cursor.first() + i] = block[i];
      const detail::Deletion<Real>& row = rows[i];
      const Index index = detail::to_index(cursor.first() + i);
      result.leverage[index] = static_cast<T>(row.leverage);
      result.standardized[index] = static_cast<T>(row.standardized);
      result.studentized[index] = static_cast<T>(row.studentized);
      result.cooks_distance[index] =
          static_cast<T>(row.standardized * row.standardized * row.odds * inverse_rank);
      result.dffits[index] = static_cast<T>(row.studentized * std::sqrt(row.odds));
    }
    errors.add(cursor, rows);
  });
  result.press = errors.total();
  const BasicDataFrame<T>& data = detail::Access::design_rows(model).data();
  if (const auto names = data.row_name_column()) {
    result.names.add("row", data.columns()[*names]).set_row_names("row");
  }
  return result;
}

template <Scalar T>
Matrix<T> dfbetas(const BasicLinearModel<T>& model) {
  using Real = Working<T>;
  const auto& solution = detail::Access::solution(model);
  const Matrix<Real> directions =
      detail::get_coefficient_directions(solution, detail::make_indices<Index>(solution.size));
  Matrix<T> result(model.nobs(), directions.cols());
  detail::prefer_huge_pages(result.data(), detail::to_size(result.size()) * sizeof(T));
  detail::visit_deletions(
      model, [&](auto& cursor, const detail::Deletion<Real>* rows, const Real* whitened) {
        const Real* const weights = cursor.tile().weights;
        std::array<Real, detail::tile_rows> row_factors;
        for (std::size_t i = 0; i < cursor.rows(); ++i) {
          const Real root_weight = detail::get_root_weight(weights, i, solution.weight_scale);
          row_factors[i] = rows[i].studentized * std::sqrt(1 + rows[i].odds) * root_weight;
        }
        for (std::size_t j = 0; j < solution.size; ++j) {
          alignas(detail::cache_line) std::array<Real, detail::tile_stride> changes{};
          detail::dispatch(
              detail::Access::statistics(model).instruction_set(),
              detail::CombineKernel<Real>{{changes.data()},
                                          1,
                                          {whitened},
                                          solution.rank,
                                          detail::tile_stride,
                                          detail::round_up(cursor.rows(), detail::widest_vector),
                                          {directions.data() + j * solution.rank},
                                          solution.rank});
          const auto& column = solution.columns[j];
          const Real scale = column.aliased() ? missing<Real> : 1 / std::sqrt(column.unit_variance);
          T* const out = &result(detail::to_index(cursor.first()), detail::to_index(j));
          for (std::size_t i = 0; i < cursor.rows(); ++i) {
            out[i] = static_cast<T>(changes[i] * row_factors[i] * scale);
          }
        }
      });
  return result;
}

MLR_INSTANTIATE(DIAGNOSTICS, struct BasicInfluence<double>);
MLR_INSTANTIATE(DIAGNOSTICS, Influence influence(const LinearModel&));
MLR_INSTANTIATE(DIAGNOSTICS, Matrix<double> dfbetas(const LinearModel&));

}  // namespace mlr
