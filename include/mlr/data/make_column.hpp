#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/level_code.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/cell_spellings.hpp>
#include <mlr/data/cell_text.hpp>
#include <mlr/data/column.hpp>
#include <mlr/data/label_set.hpp>
#include <mlr/data/time_unit.hpp>

// Conversion of users' containers to columns.
namespace mlr {
namespace detail {

template <class Cell>
struct CellTraits {
  using Value = Cell;
  static const Value* get(const Cell& cell) { return &cell; }
};

template <class Inner>
struct CellTraits<std::optional<Inner>> {
  using Value = Inner;
  static const Value* get(const std::optional<Inner>& cell) { return cell ? &*cell : nullptr; }
};

/// The magnitude of `value` if it is an integer that a column of T must spell, and otherwise 0.
template <Scalar T, class Value>
  requires std::is_arithmetic_v<Value>
std::uint64_t get_long_magnitude(Value value) {
  constexpr auto limit = static_cast<std::uint64_t>(exact_integer_limit<T>);
  std::uint64_t magnitude = 0;
  if constexpr (std::integral<Value> && sizeof(Value) <= sizeof magnitude) {
    magnitude = static_cast<std::uint64_t>(value);
    if constexpr (std::is_signed_v<Value>) magnitude = value < 0 ? 0 - magnitude : magnitude;
  } else if constexpr (Scalar<Value> && sizeof(Value) > sizeof(T)) {
    if (is_finite(value)) magnitude = get_integer_magnitude(value);
  }
  return magnitude >= limit ? magnitude : 0;
}

template <class Values>
concept EigenObject = requires(const Values& values) { values.derived().reshaped(); };

/// A constant, because compilers explain each alternative of a failed concept at length.
template <class Value>
inline constexpr bool is_cell_value =
    std::is_arithmetic_v<Value> || TimePoint<Value> || std::convertible_to<Value, std::string_view>;

}  // namespace detail

/// A number, bool, string or std::chrono::sys_time, or a std::optional of one, which is missing
/// when empty.
template <class Cell, class Value = typename detail::CellTraits<Cell>::Value>
concept CellValue = detail::is_cell_value<Value>;

/// An Eigen vector, or a range of cells. Characters are rejected: a string is one cell, not many.
template <class Values>
concept ColumnValues =
    (detail::EigenObject<std::remove_cvref_t<Values>> &&
     CellValue<typename std::remove_cvref_t<Values>::Scalar>) ||
    (std::ranges::input_range<Values> && CellValue<std::ranges::range_value_t<Values>> &&
     !std::same_as<std::ranges::range_value_t<Values>, char>);

namespace detail {

/// One field of every row of a result, ready to become a column.
template <class Row, CellValue Field, class Owner>
  requires std::derived_from<Row, Owner>
std::vector<Field> extract_field(const std::vector<Row>& rows, Field Owner::* field) {
  std::vector<Field> values;
  values.reserve(rows.size());
  for (const Row& row : rows) values.push_back(row.*field);
  return values;
}

/// Level codes that were held as numbers, with NaN for missing.
template <Scalar Real>
std::vector<LevelCode> convert_to_codes(std::span<const Real> values) {
  std::vector<LevelCode> codes(values.size(), missing_code);
  for (std::size_t row = 0; row < codes.size(); ++row) {
    if (!is_missing(values[row])) codes[row] = static_cast<LevelCode>(values[row]);
  }
  return codes;
}

/// A column of dates or timestamps that keeps the values that T would round.
template <Scalar T>
BasicColumn<T> make_time_column(std::vector<Working<T>> times, TimeUnit unit) {
  if constexpr (std::same_as<T, Working<T>>) {
    return BasicColumn<T>::numeric(std::move(times)).with_time_unit(unit);
  } else {
    std::vector<T> values(times.size());
    CellSpellings spellings;
    for (std::size_t row = 0; row < times.size(); ++row)
      values[row] = spellings.round_time<T>(row, times[row]);
    return Access::with_spellings(BasicColumn<T>::numeric(std::move(values)).with_time_unit(unit),
                                  std::move(spellings));
  }
}

template <Scalar T, std::ranges::input_range Values>
BasicColumn<T> convert_range(Values& values) {
  using Cell = std::ranges::range_value_t<Values>;
  using Value = typename CellTraits<Cell>::Value;
  std::size_t row = 0;
  const auto convert = [&]<class Stored>(Stored missing_value, auto convert_value) {
    std::vector<Stored> stored;
    if constexpr (std::ranges::sized_range<Values>)
      stored.reserve(static_cast<std::size_t>(std::ranges::size(values)));
    for (auto&& element : values) {
      const Cell& cell = element;
      const Value* value = CellTraits<Cell>::get(cell);
      stored.push_back(value != nullptr ? convert_value(*value) : missing_value);
      ++row;
    }
    return stored;
  };
  if constexpr (std::same_as<Value, bool>) {
    return BasicColumn<T>::logical(convert(missing_code, [](bool b) { return b ? 1 : 0; }));
  } else if constexpr (std::is_arithmetic_v<Value>) {
    CellSpellings spellings;
    std::vector<T> numbers = convert(missing<T>, [&](Value value) {
      const auto number = static_cast<T>(value);
      if (const std::uint64_t magnitude = get_long_magnitude<T>(value))
        spellings.add_integer(row, number < 0, magnitude);
      return number;
    });
    return Access::with_spellings(BasicColumn<T>::numeric(std::move(numbers)),
                                  std::move(spellings));
  } else if constexpr (TimePoint<Value>) {
    return make_time_column<T>(convert(missing<Working<T>>, count_time<Working<T>, Value>),
                               get_time_unit<Value>());
  } else {
    LabelSet labels;
    std::vector<LevelCode> codes =
        convert(missing_code, [&](std::string_view label) { return labels.find_or_add(label); });
    std::vector<std::string> levels = labels.make_sorted_levels(codes);
    return BasicColumn<T>::factor(std::move(codes), std::move(levels));
  }
}

}  // namespace detail

/// Numbers give a numeric column, bools a logical one, and strings a factor with sorted levels.
/// A std::chrono::sys_days gives dates, and a finer sys_time timestamps.
/// A std::vector or Eigen vector of T that is passed as an rvalue is moved in, not copied.
/// Throws DataError for an Eigen matrix that is not a vector.
template <Scalar T, ColumnValues Values>
BasicColumn<T> make_column(Values&& values) {
  using Plain = std::remove_cvref_t<Values>;
  if constexpr (std::same_as<Plain, std::vector<T>>) {
    return BasicColumn<T>::numeric(std::forward<Values>(values));
  } else if constexpr (std::same_as<Plain, Vector<T>>) {
    auto owner = std::make_shared<const Vector<T>>(std::forward<Values>(values));
    return BasicColumn<T>::shared({owner->data(), detail::to_size(owner->size())}, owner);
  } else if constexpr (detail::EigenObject<Plain>) {
    if (values.rows() != 1 && values.cols() != 1) {
      detail::throw_error<DataError>({"a column needs a vector, but this is a matrix of ",
                                      detail::to_size(values.cols()),
                                      " columns; add them one at a time"});
    }
    const auto flat = values.reshaped().eval();
    const std::span cells(flat.data(), detail::to_size(flat.size()));
    return detail::convert_range<T>(cells);
  } else {
    return detail::convert_range<T>(values);
  }
}

}  // namespace mlr
