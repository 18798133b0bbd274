#pragma once

#include <cstddef>

#include <mlr/core/serializer.hpp>
#include <mlr/online/streams/row_sums.hpp>
#include <mlr/online/streams/schema.hpp>

// The members of the schemas and sums that processes send each other.
namespace mlr::detail {

inline void serialize(Serializer& archive, ColumnSchema& column) {
  archive(column.name, column.in_design, column.has_values, column.type, column.levels,
          column.ordered, column.doubt, column.time_unit, column.first_value);
}

inline void serialize(Serializer& archive, Schema& schema) {
  archive(schema.header, schema.row_name_column, schema.columns);
}

template <Scalar T>
void serialize(Serializer& archive, InputRange<T>& range) {
  archive(range.name, range.lowest, range.highest);
}

template <Scalar Real>
void serialize(Serializer& archive, GramMatrix<Real>& gram) {
  std::size_t size = gram.size();
  ColumnRange diagonal = gram.diagonal();
  bool has_quad_words = gram.has_quad_words();
  archive(size, diagonal, has_quad_words);
  if (archive.is_reading()) gram.reset(size, diagonal);
  if (archive.is_reading() && has_quad_words) gram.add_quad_words();
  archive(gram.weight_totals, gram.working_error, gram.scaling.weight_scale);
  for (std::size_t j = 0; j < size; ++j) archive(gram.scaling.scales[j], gram.scaling.shifts[j]);
  for_each_stored(gram, [&](std::size_t i, std::size_t j) {
    if (has_quad_words) {
      QuadWord<Real> sum = gram.get_quad_word(i, j);
      archive(sum);
      return gram.set_quad_word(i, j, sum);
    }
    DoubleWord<Real> sum = gram(i, j);
    archive(sum);
    gram.set(i, j, sum);
  });
}

template <Scalar T>
void serialize(Serializer& archive, RowSums<T>& sums) {
  archive(sums.rows_read, sums.dropped_as_missing, sums.design_signature, sums.levels, sums.gram,
          sums.ranges, sums.sensitivity.row_count, sums.sensitivity.products);
}

}  // namespace mlr::detail
