#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/keys.hpp>
#include <mlr/data/label_set.hpp>
#include <mlr/design/limits.hpp>
#include <mlr/design/transforms/column_statistics.hpp>
#include <mlr/design/transforms/identifiers.hpp>
#include <mlr/design/transforms/label_values.hpp>
#include <mlr/design/transforms/labels.hpp>
#include <mlr/design/transforms/scalar_functions.hpp>

// The levels that factor() and %in% make of numbers.
namespace mlr::detail {

/// The distinct values of an expression. A cell that has a spelling is listed only by its spelling.
template <Scalar Real>
struct DistinctNumbers {
  std::vector<Real> numbers{};
  std::vector<std::string> spellings{};

  std::size_t size() const { return numbers.size() + spellings.size(); }
};

/// Adds the spellings of `column` in `rows` to both `seen` and `distinct`, unless `seen` has them.
/// Returns the rows that have no spelling.
template <Scalar T>
MLR_NOINLINE RowSet collect_spellings(const BasicColumn<T>& column, const RowSet& rows,
                                      LabelSet& seen, std::vector<std::string>& distinct) {
  const CellSpellings& spellings = *Access::spellings(column);
  RowSet::Bitmap bits = rows.bitmap();
  for (std::size_t i = 0; i < spellings.size() && seen.size() <= max_design_columns; ++i) {
    const std::size_t row = spellings.row(i);
    if (!rows.contains(row) || column.is_missing(row)) continue;
    if (seen.add(spellings.text(i))) append_item(distinct, spellings.text(i));
    RowSet::remove(bits, row);
  }
  return {column.size(), std::move(bits)};
}

/// The search may stop once there are more than `max_design_columns`. `x` is not a constant.
template <Scalar T>
MLR_COLD DistinctNumbers<Working<T>> find_distinct_numbers(const TrainingRows<T>& training,
                                                           const Transform<Working<T>>& x) {
  if (x.operation != Operation::input || x.time_unit != TimeUnit::none) {
    if constexpr (std::same_as<T, double>) {
      return {find_distinct_values(training, x, max_design_columns)};
    } else {
      Transform<Working<T>> rounded = x;
      return {find_distinct_values(training, make_comparable<T>(rounded), max_design_columns)};
    }
  }
  DistinctNumbers<Working<T>> distinct;
  LabelSet seen;
  for_each_batch<T>(training, [&](TrainingRows<T> batch) {
    const BasicColumn<T>& column = (*batch.bindings.columns)[x.input];
    const bool has_spellings = Access::spellings(column) != nullptr;
    const RowSet unspelled =
        has_spellings ? collect_spellings(column, *batch.rows, seen, distinct.spellings) : RowSet();
    if (has_spellings) batch.rows = &unspelled;
    add_distinct(distinct.numbers, find_distinct_values(batch, x, max_design_columns));
    return distinct.size() <= max_design_columns;
  });
  if (training.pool == nullptr) return distinct;
  return {training.pool->pool_distinct(distinct.numbers),
          training.pool->pool_labels(std::move(distinct.spellings))};
}

/// x = the index of x in the sorted, distinct constants of `set`, which is moved from.
template <Scalar T>
MLR_COLD Transform<Working<T>>& apply_position(Transform<Working<T>>& x,
                                               Transform<Working<T>>& set) {
  set.time_unit = x.time_unit;
  if (make_comparable<T>(set).identifiers.empty()) {
    sort_distinct(set.constants);
  } else {
    sort_identifiers(set);
  }
  apply_operation(make_comparable<T>(x), Operation::position).constants.swap(set.constants);
  x.identifiers.swap(set.identifiers);
  return x;
}

template <Scalar Real>
MLR_COLD void require_one_spelling(const DistinctNumbers<Real>& distinct, std::string_view name) {
  LabelSet texts;
  NumberBuffer buffer;
  for (const std::string& spelling : distinct.spellings) texts.add(spelling);
  for (const Real number : distinct.numbers)
    texts.add(number == 0 ? "0" : format_exact_number(number, buffer));
  require_one_spelling(texts, name);
}

/// Appends the integer `text` to the constants of `set`.
template <Scalar T>
MLR_NOINLINE void append_integer(Transform<Working<T>>& set, std::string_view text) {
  const T value = parse_number_label<T>(text);
  append_constant<Working<T>>(set, value, exceeds_exact_integers<T>(value) ? text : "");
}

/// Makes `x` a factor in numerical order, whose levels are its `distinct` values and the constants
/// of `set`, which is moved from. Adjacent labels may be equal.
template <Scalar T>
MLR_COLD void convert_numbers_to_factor(Transform<Working<T>>& x,
                                        const DistinctNumbers<Working<T>>& distinct,
                                        Transform<Working<T>>& set) {
  using Real = Working<T>;
  if (!distinct.spellings.empty()) require_one_spelling(distinct, x.name);
  for (const Real number : distinct.numbers) append_constant(set, number, "");
  for (const std::string& spelling : distinct.spellings) append_integer<T>(set, spelling);
  const TimeUnit unit = x.time_unit;
  std::vector<std::string> labels(apply_position<T>(x, set).constants.size());
  for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = format_constant<T>(x, i, unit);
  for (const std::string& spelling : distinct.spellings) {
    const Real value = parse_number_label<T>(spelling);
    if (!exceeds_exact_integers<T>(value)) labels[find_sorted<Real>(x.constants, value)] = spelling;
  }
  set_labels(x, std::move(labels), /*ordered=*/false);
}

}  // namespace mlr::detail
