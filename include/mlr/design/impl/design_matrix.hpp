#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/coded_tiles.hpp>
#include <mlr/design/design_matrix.hpp>
#include <mlr/solver/rows/tile.hpp>

namespace mlr {

template <Scalar T>
BasicDesignMatrix<T>::BasicDesignMatrix(const BasicFormula<T>& formula,
                                        const BasicDataFrame<T>& frame,
                                        const DesignOptions& options)
    : rows_(detail::DesignRows<T>::learn(formula, frame, options).owned()),
      encoded_(encode(rows_, spec().has_response())) {}

template <Scalar T>
// NOLINTNEXTLINE(readability-identifier-naming)
Matrix<T> BasicDesignMatrix<T>::X(const BasicDataFrame<T>& new_rows) const {
  return encode(detail::DesignRows<T>::apply(design_rows().shared_spec(), new_rows,
                                             detail::RowUse::predict),
                false)
      .x;
}

template <Scalar T>
std::vector<std::string> BasicDesignMatrix<T>::terms() const {
  std::vector<std::string> labels;
  for (const Term& term : spec().terms().terms) labels.push_back(term.label);
  return labels;
}

template <Scalar T>
BasicDataFrame<T> BasicDesignMatrix<T>::to_frame() const {
  std::vector<std::string> names;
  std::vector<BasicColumn<T>> columns;
  const std::optional<std::size_t> row_names = design_rows().data().row_name_column();
  if (row_names) {
    names.push_back(rows_.data().names()[*row_names]);
    columns.push_back(rows_.data().columns()[*row_names].take(row_indices()));
  }
  const auto add = [&](const std::string& name, const T* values) {
    names.push_back(name);
    columns.push_back(BasicColumn<T>::numeric({values, values + rows_.rows()}));
  };
  if (y().size() > 0) add(spec().response_name(), y().data());
  for (std::size_t j = 0; j < column_names().size(); ++j)
    add(column_names()[j], X().data() + j * rows_.rows());
  if (offset().size() > 0) add("(offset)", offset().data());
  if (weights().size() > 0) add("(weights)", weights().data());
  BasicDataFrame<T> frame(std::move(names), std::move(columns));
  if (row_names) frame.set_row_names(frame.names().front());
  return frame;
}

template <Scalar T>
auto BasicDesignMatrix<T>::encode(const detail::DesignRows<T>& rows, bool with_response)
    -> Encoded {
  const std::size_t columns = rows.spec().coding().size();
  if (rows.rows() * columns > max_design_matrix_cells) {
    detail::throw_error<FitError>({"the cell count of X, ", rows.rows(), " x ", columns,
                                   ", exceeds max_design_matrix_cells (", max_design_matrix_cells,
                                   "); lm() fits without building X"});
  }
  const Index n = detail::to_index(rows.rows());
  Encoded encoded{Matrix<T>(n, detail::to_index(columns)), Vector<T>(with_response ? n : 0),
                  Vector<T>(rows.layout().weighted ? n : 0),
                  Vector<T>(rows.spec().has_offset() ? n : 0)};
  detail::CodedTiles<T> tiles(rows);
  for (std::size_t first = 0; first < rows.rows(); first += detail::tile_rows) {
    const detail::Tile<Real> tile =
        tiles.read(first, (std::min)(detail::tile_rows, rows.rows() - first));
    const auto copy = [&](const Real* values, T* out) {
      const Eigen::Map<const Vector<Real>> source(values, detail::to_index(tile.rows));
      Eigen::Map<Vector<T>>(out + first, source.size()) = source.template cast<T>();
    };
    for (std::size_t j = 0; j < columns; ++j)
      copy(tile.columns[j], encoded.x.data() + j * rows.rows());
    if (encoded.y.size() > 0) copy(tile.response, encoded.y.data());
    if (encoded.weights.size() > 0) copy(tile.weights, encoded.weights.data());
    if (encoded.offset.size() > 0) copy(tile.offsets, encoded.offset.data());
    const bool* const missing_rows = tile.missing_rows;
    for (std::size_t i = 0; missing_rows != nullptr && i < tile.rows; ++i) {
      if (missing_rows[i]) encoded.x.row(detail::to_index(first + i)).setConstant(missing<T>);
    }
  }
  return encoded;
}

MLR_INSTANTIATE(DESIGN, class BasicDesignMatrix<double>);

}  // namespace mlr
