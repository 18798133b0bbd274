#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/level_code.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/cell_spellings.hpp>
#include <mlr/data/cell_text.hpp>
#include <mlr/data/column.hpp>
#include <mlr/data/levels.hpp>
#include <mlr/data/time_unit.hpp>

namespace mlr {

// Out of line: each has five reference counts to update.
template <Scalar T>
MLR_NOINLINE BasicColumn<T>::BasicColumn(const BasicColumn&) = default;
template <Scalar T>
MLR_NOINLINE BasicColumn<T>& BasicColumn<T>::operator=(const BasicColumn&) = default;
template <Scalar T>
MLR_NOINLINE BasicColumn<T>& BasicColumn<T>::operator=(BasicColumn&&) noexcept = default;
template <Scalar T>
MLR_NOINLINE BasicColumn<T>::~BasicColumn() = default;

template <Scalar T>
void BasicColumn<T>::set_values(std::vector<T>&& values) {
  auto owner = std::make_shared<const std::vector<T>>(std::move(values));
  values_ = std::span<const T>(*owner);
  owner_ = std::move(owner);
}

template <Scalar T>
BasicColumn<T> BasicColumn<T>::numeric(std::vector<T> values) {
  BasicColumn column;
  column.set_values(std::move(values));
  return column;
}

template <Scalar T>
BasicColumn<T> BasicColumn<T>::shared(std::span<const T> values,
                                      std::shared_ptr<const void> owner) {
  BasicColumn column;
  column.values_ = values;
  column.owner_ = std::move(owner);
  return column;
}

template <Scalar T>
BasicColumn<T> BasicColumn<T>::logical(std::vector<LevelCode> codes) {
  BasicColumn column = factor(std::move(codes), {"FALSE", "TRUE"});
  column.type_ = ColumnType::logical;
  return column;
}

template <Scalar T>
BasicColumn<T> BasicColumn<T>::factor(std::vector<LevelCode> codes, std::vector<std::string> levels,
                                      bool ordered) {
  detail::validate_factor(codes, levels);
  BasicColumn column;
  column.type_ = ColumnType::factor;
  column.ordered_ = ordered;
  column.codes_ = std::make_shared<const std::vector<LevelCode>>(std::move(codes));
  column.levels_ = std::make_shared<const std::vector<std::string>>(std::move(levels));
  return column;
}

template <Scalar T>
std::string BasicColumn<T>::text(std::size_t row) const {
  require_row(row);
  detail::NumberBuffer buffer;
  return std::string(is_numeric()
                         ? detail::format_cell(values()[row], spelling(row), time_unit(), buffer)
                         : label(row));
}

template <Scalar T>
BasicColumn<T> BasicColumn<T>::with_doubt(std::string reason) const {
  BasicColumn column = *this;
  column.doubt_ = std::make_shared<const std::string>(std::move(reason));
  return column;
}

template <Scalar T>
BasicColumn<T> BasicColumn<T>::as_unusable(std::string reason) const {
  BasicColumn column = with_doubt(std::move(reason));
  column.unusable_ = true;
  return column;
}

template <Scalar T>
BasicColumn<T> BasicColumn<T>::with_time_unit(TimeUnit unit) const {
  if (!is_numeric())
    detail::throw_error<DataError>({"the column holds labels, so it cannot have a time unit"});
  BasicColumn column = *this;
  column.time_unit_ = unit;
  return column;
}

template <Scalar T>
BasicColumn<T> BasicColumn<T>::owned() const {
  BasicColumn column = *this;
  if (is_borrowed()) column.set_values({values_.get().begin(), values_.get().end()});
  return column;
}

template <Scalar T>
BasicColumn<T> BasicColumn<T>::take(std::span<const std::size_t> rows) const {
  for (const std::size_t row : rows) require_row(row);
  const auto gather = [rows]<class Value>(std::span<const Value> source) {
    std::vector<Value> gathered(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) gathered[i] = source[rows[i]];
    return gathered;
  };
  BasicColumn column = *this;
  if (is_numeric()) {
    column.set_values(gather(values()));
  } else {
    column.codes_ = std::make_shared<const std::vector<LevelCode>>(gather(codes()));
  }
  if (spellings_) column = column.with_spellings(spellings_->take(rows));
  return column;
}

template <Scalar T>
BasicColumn<T> BasicColumn<T>::with_spellings(detail::CellSpellings spellings) const {
  if (spellings.empty()) return with_shared_spellings(nullptr);
  require_row(spellings.row(spellings.size() - 1));
  return with_shared_spellings(std::make_shared<detail::CellSpellings>(std::move(spellings)));
}

template <Scalar T>
BasicColumn<T> BasicColumn<T>::with_shared_spellings(
    std::shared_ptr<const detail::CellSpellings> spellings) const {
  BasicColumn column = *this;
  column.spellings_.swap(spellings);
  return column;
}

template <Scalar T>
MLR_COLD void BasicColumn<T>::throw_out_of_range(std::size_t row) const {
  detail::throw_error<DataError>(
      {"there is no row with index ", row, " among ", size(), " rows; indices count from 0"});
}

template <Scalar T>
MLR_COLD void BasicColumn<T>::throw_wrong_type() const {
  detail::throw_error<DataError>({is_numeric()
                                      ? "the column holds numbers; use values()"
                                      : "the column holds labels; use codes() or label()"});
}

MLR_INSTANTIATE(DATA, class BasicColumn<double>);

}  // namespace mlr
