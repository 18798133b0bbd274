#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <mlr/design/design_layout.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>
#include <mlr/solver/gram/merge.hpp>
#include <mlr/storage/encoding/numbers.hpp>
#include <mlr/storage/encoding/writer.hpp>

namespace mlr::detail::storage {

static_assert(dense_level_limit == 3,
              "it fixes the order of the raw columns in saved files: map them if it changes");

inline constexpr EnumNames<Arithmetic, 5> arithmetic_names = {{
    {Arithmetic::working, "working"},
    {Arithmetic::refined, "refined"},
    {Arithmetic::twice, "twice"},
    {Arithmetic::householder, "householder"},
    {Arithmetic::quad_word, "quad_word"},
}};

template <Scalar Real>
void write_gram(Json& out, const GramMatrix<Real>& gram) {
  write_member(out, "rows", gram.weight_totals.rows);
  write_member(out, "log_weights", gram.weight_totals.log_weights);
  write_member(out, "arithmetic", gram.arithmetic, arithmetic_names);
  write_member(out, "rounding_error", gram.working_error);
  write_member(out, "weight_scale", gram.weight_scale());
  const auto write_by_column = [&](const char* key, const Real* values) {
    write_member(out, key, std::vector<Real>(values, values + gram.size()));
  };
  write_by_column("scales", gram.scaling.scales.data());
  write_by_column("shifts", gram.scaling.shifts.data());
  const auto write_words = [&](const char* high_key, const char* low_key, auto get_words) {
    std::vector<Real> high;
    std::vector<Real> low;
    for_each_stored(gram, [&](std::size_t i, std::size_t j) {
      const DoubleWord<Real> words = get_words(i, j);
      high.push_back(words.hi);
      low.push_back(words.lo);
    });
    write_member(out, high_key, high);
    write_member(out, low_key, low);
  };
  write_words("sums", "sums_low", [&](std::size_t i, std::size_t j) { return gram(i, j); });
  if (gram.has_quad_words()) {
    write_words("sums_third_word", "sums_fourth_word",
                [&](std::size_t i, std::size_t j) { return gram.get_quad_word(i, j).low(); });
  }
  if (gram.diagonal().count == 0) return;
  Json& indicators = add_member(out, "indicators");
  write_member(indicators, "first", gram.diagonal().first);
  write_member(indicators, "count", gram.diagonal().count);
}

/// The diagonal block, which must be all the levels of one factor.
inline ColumnRange read_indicators(const Field& saved, const TileLayout& layout) {
  const ColumnRange diagonal{saved["first"].read_count(), saved["count"].read_count()};
  std::size_t first = layout.dense;
  for (const IndicatorBlock& block : layout.indicator_blocks) {
    if (first == diagonal.first && block.levels == diagonal.count && !block.has_values)
      return diagonal;
    first += block.levels;
  }
  saved.fail({"are not the columns of a factor"});
}

/// The Gram matrix of the raw columns of `layout`.
template <Scalar Real>
GramMatrix<Real> read_gram(const Field& saved, const TileLayout& layout) {
  const std::size_t size = layout.raw_columns();
  const auto indicators = saved.find("indicators");
  const ColumnRange diagonal = indicators ? read_indicators(*indicators, layout) : ColumnRange{};
  const std::vector<Real> scales = read_numbers<Real>(saved["scales"], size);
  const std::vector<Real> shifts = read_finite<Real>(saved["shifts"], size);
  const std::uint64_t count =
      count_triangle_entries(size) - count_triangle_entries(diagonal.count) + diagonal.count;
  const std::vector<Real> high = read_finite<Real>(saved["sums"], count);
  const std::vector<Real> low = read_finite<Real>(saved["sums_low"], count);

  GramMatrix<Real> gram;
  gram.reset(size, diagonal);
  gram.weight_totals = {saved["rows"].read_count(1), read_number<Real>(saved["log_weights"])};
  gram.arithmetic = saved["arithmetic"].read_enum(arithmetic_names);
  const Real error = gram.working_error = read_number<Real>(saved["rounding_error"]);
  saved["rounding_error"].require(is_finite(error) && error >= 0 && error < 1, "is impossible");
  gram.scaling.weight_scale = read_number<Real>(saved["weight_scale"]);
  require_scale(saved["weight_scale"], gram.weight_scale());
  const Field saved_scales = saved["scales"];
  for (const Real scale : scales) require_scale(saved_scales, scale);
  std::ranges::copy(scales, gram.scaling.scales.data());
  std::ranges::copy(shifts, gram.scaling.shifts.data());
  std::size_t next = 0;
  for_each_stored(gram, [&](std::size_t i, std::size_t j) {
    DoubleWord<Real> sum = high[next];
    sum.lo = low[next++];
    gram.set(i, j, sum);
  });
  if (saved.find("sums_third_word")) {
    const std::vector<Real> third = read_finite<Real>(saved["sums_third_word"], count);
    const std::vector<Real> fourth = read_finite<Real>(saved["sums_fourth_word"], count);
    gram.add_quad_words();
    next = 0;
    for_each_stored(gram, [&](std::size_t i, std::size_t j) {
      gram.set_quad_word(i, j, {{high[next], low[next], third[next], fourth[next]}});
      ++next;
    });
  }
  saved["sums"].require(gram(0, 0).hi > 0, "must start with a positive sum of weights");
  return gram;
}

}  // namespace mlr::detail::storage
