#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <mlr/core/access.hpp>
#include <mlr/data/data_frame.hpp>

namespace mlr {

/// One named value of a row, such as {"wt", 2.62} or {"make", "Fiat"}. It only views its text. NaN
/// and an empty std::optional are missing.
template <Scalar T>
struct BasicCell {
  std::string_view name;
  ColumnType type = ColumnType::numeric;
  TimeUnit time_unit = TimeUnit::none;
  T number = missing<T>;  ///< NaN if the cell is missing; 0 or 1 if it is logical.
  std::string_view label;

  template <CellValue Value>
  BasicCell(std::string_view column, const Value& cell) : name(column) {
    using Plain = typename detail::CellTraits<Value>::Value;
    const Plain* const value = detail::CellTraits<Value>::get(cell);
    if constexpr (std::is_arithmetic_v<Plain>) {
      if (value != nullptr) {
        number = static_cast<T>(*value);
        exact_magnitude_ = detail::get_long_magnitude<T>(*value);
      }
      if constexpr (std::same_as<Plain, bool>) {
        type = ColumnType::logical;
        label = value != nullptr && *value ? "TRUE" : "FALSE";
      }
    } else if constexpr (detail::TimePoint<Plain>) {
      time_unit = detail::get_time_unit<Plain>();
      if (value == nullptr) return;
      exact_time_ = detail::count_time<Working<T>>(*value);
      number = static_cast<T>(exact_time_);
    } else {
      type = ColumnType::factor;
      if (value == nullptr) return;
      number = 0;
      label = *value;
    }
  }

 private:
  friend struct detail::Access;

  std::uint64_t exact_magnitude_ = 0;  ///< Of an integer that `number` may have rounded, or 0.
  Working<T> exact_time_ = missing<Working<T>>;  ///< Of a time, which a float `number` rounds.
};

using Cell = BasicCell<double>;

}  // namespace mlr
