#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/indices.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/column.hpp>
#include <mlr/data/data_frame.hpp>

namespace mlr {

template <Scalar T>
MLR_NOINLINE BasicDataFrame<T>::BasicDataFrame(const BasicDataFrame&) = default;
template <Scalar T>
MLR_NOINLINE BasicDataFrame<T>::BasicDataFrame(BasicDataFrame&&) noexcept = default;
template <Scalar T>
MLR_NOINLINE BasicDataFrame<T>& BasicDataFrame<T>::operator=(const BasicDataFrame&) = default;
template <Scalar T>
MLR_NOINLINE BasicDataFrame<T>& BasicDataFrame<T>::operator=(BasicDataFrame&&) noexcept = default;
template <Scalar T>
MLR_NOINLINE BasicDataFrame<T>::~BasicDataFrame() = default;

template <Scalar T>
BasicDataFrame<T>::BasicDataFrame(std::vector<std::string> names, std::vector<Column> columns)
    : names_(std::move(names)), columns_(std::move(columns)) {
  if (names_.list().size() != cols())
    detail::throw_error<DataError>({"each column needs exactly one name, but there are ", cols(),
                                    " columns and ", names_.list().size(), " names"});
  for (std::size_t i = 0; i < cols(); ++i) require_length(names_.list()[i], columns_[i]);
}

template <Scalar T>
BasicDataFrame<T>& BasicDataFrame<T>::add(std::string name, Column column) {
  if (names_.find(name, Match::exact).first) {
    detail::throw_error<DataError>(
        {"there is already a column ", detail::Quoted{name}, "; use set() to replace it"});
  }
  require_length(name, column);
  names_.add(std::move(name));
  columns_.push_back(std::move(column));
  return *this;
}

template <Scalar T>
BasicDataFrame<T>& BasicDataFrame<T>::set(std::string name, Column column) {
  if (!names_.find(name, Match::exact).first) return add(std::move(name), std::move(column));
  if (columns_.size() > 1) require_length(name, column);
  columns_[position(name)] = std::move(column);
  return *this;
}

template <Scalar T>
std::optional<std::size_t> BasicDataFrame<T>::find(std::string_view name) const {
  const std::optional<std::size_t> found = find_unique(name, Match::exact);
  return found ? found : find_unique(name, Match::ignoring_case);
}

template <Scalar T>
std::size_t BasicDataFrame<T>::position(std::string_view name) const {
  if (const std::optional<std::size_t> found = find(name)) return *found;
  detail::throw_error<DataError>(
      {"there is no column ", detail::Quoted{name}, detail::suggest_name(name, names())});
}

template <Scalar T>
Eigen::Map<const Vector<T>> BasicDataFrame<T>::numbers(std::string_view name) const {
  const Column& column = (*this)[name];
  if (!column.is_numeric()) {
    detail::throw_error<DataError>({"column ", detail::Quoted{name}, " is not numeric",
                                    column.doubt().empty() ? "" : ": ", column.doubt()});
  }
  return {column.values().data(), detail::to_index(column.size())};
}

template <Scalar T>
BasicDataFrame<T>& BasicDataFrame<T>::set_row_names(std::string_view name) {
  row_name_column_ = std::optional(position(name));
  return *this;
}

template <Scalar T>
std::string BasicDataFrame<T>::row_name(std::size_t row) const {
  if (!row_name_column() || columns_[*row_name_column()].is_missing(row))
    return detail::concat({row + 1});
  return columns_[*row_name_column()].text(row);
}

template <Scalar T>
BasicDataFrame<T> BasicDataFrame<T>::select(const std::vector<std::string>& names) const {
  BasicDataFrame selected;
  for (const std::string& name : names) {
    const std::size_t index = position(name);
    if (index == row_name_column()) selected.row_name_column_ = std::optional(selected.cols());
    selected.add(names_.list()[index], columns_[index]);
  }
  return selected;
}

template <Scalar T>
BasicDataFrame<T> BasicDataFrame<T>::take(const std::vector<std::size_t>& rows) const {
  BasicDataFrame taken = *this;
  for (Column& column : taken.columns_) column = column.take(rows);
  return taken;
}

template <Scalar T>
BasicDataFrame<T> BasicDataFrame<T>::head(std::size_t count) const {
  return take(detail::make_indices((std::min)(count, rows())));
}

template <Scalar T>
BasicDataFrame<T> BasicDataFrame<T>::filter_by_mask(const Column& mask) const {
  if (mask.type() != ColumnType::logical)
    detail::throw_error<DataError>({"a filter needs true or false values"});
  require_length("filter", mask);
  return filter([codes = mask.codes()](std::size_t row) { return codes[row] == 1; });
}

template <Scalar T>
std::optional<std::size_t> BasicDataFrame<T>::find_unique(std::string_view name,
                                                          Match match) const {
  const auto [first, second] = names_.find(name, match);
  if (!second) return first;
  detail::throw_error<DataError>({"the name ", detail::Quoted{name}, " fits both column ",
                                  *first + 1, " and column ", *second + 1, "; rename one of them"});
}

template <Scalar T>
void BasicDataFrame<T>::require_length(std::string_view name, const Column& column) const {
  if (columns_.empty() || column.size() == rows()) return;
  detail::throw_error<DataError>({"column ", detail::Quoted{name}, " has ", column.size(),
                                  " rows, but ", detail::Quoted{names().front()}, " has ", rows(),
                                  "; all columns must be equally long"});
}

MLR_INSTANTIATE(DATA, class BasicDataFrame<double>);

}  // namespace mlr
