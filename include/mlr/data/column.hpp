#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/level_code.hpp>
#include <mlr/core/moved_from.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/cell_spellings.hpp>
#include <mlr/data/cell_text.hpp>
#include <mlr/data/time_unit.hpp>

namespace mlr {

enum class ColumnType { numeric, logical, factor };

/// An immutable column. Copies share its memory, so they are cheap and keep it alive.
/// Logical columns are stored as factors with the levels FALSE and TRUE.
/// Every `row` is an index below `size()`; any other throws DataError.
template <Scalar T>
class BasicColumn {
 public:
  BasicColumn() = default;
  BasicColumn(const BasicColumn&);
  BasicColumn(BasicColumn&&) noexcept = default;
  BasicColumn& operator=(const BasicColumn&);
  BasicColumn& operator=(BasicColumn&&) noexcept;
  ~BasicColumn();

  /// NaN is missing.
  static BasicColumn numeric(std::vector<T> values);

  /// Numbers that `owner` keeps alive. They must not change.
  static BasicColumn shared(std::span<const T> values, std::shared_ptr<const void> owner);

  /// Numbers in the caller's memory, which must outlive the column and its copies.
  static BasicColumn borrowed(std::span<const T> values) { return shared(values, nullptr); }

  /// Throws DataError unless each code is 0, 1 or `missing_code`.
  static BasicColumn logical(std::vector<LevelCode> codes);

  /// The first level is the baseline. Throws DataError unless the levels are distinct, and each
  /// code is an index into `levels` or `missing_code`.
  static BasicColumn factor(std::vector<LevelCode> codes, std::vector<std::string> levels,
                            bool ordered = false);

  ColumnType type() const { return type_; }
  bool is_numeric() const { return type_ == ColumnType::numeric; }
  bool is_ordered() const { return ordered_; }
  bool is_borrowed() const { return !owner_ && !values_.get().empty(); }
  std::size_t size() const { return is_numeric() ? values_.get().size() : codes_->size(); }

  /// Throws DataError unless the column is numeric.
  std::span<const T> values() const {
    if (!is_numeric()) throw_wrong_type();
    return values_.get();
  }

  /// This, `levels` and `label` throw DataError if the column is numeric.
  std::span<const LevelCode> codes() const {
    if (is_numeric()) throw_wrong_type();
    return *codes_;
  }

  const std::vector<std::string>& levels() const {
    if (is_numeric()) throw_wrong_type();
    return *levels_;
  }

  /// The level of a row, or "NA" where it is missing.
  std::string_view label(std::size_t row) const {
    if (is_numeric()) throw_wrong_type();
    if (is_missing(row)) return "NA";
    return (*levels_)[static_cast<std::size_t>((*codes_)[row])];
  }

  bool is_missing(std::size_t row) const {
    require_row(row);
    return is_numeric() ? mlr::is_missing(values_.get()[row]) : (*codes_)[row] == missing_code;
  }

  /// A cell of any type as `write_csv` writes it, without quotes: an identifier with all its
  /// digits, a date as 2020-01-03, and "NA" where it is missing.
  std::string text(std::size_t row) const;

  /// Why labels that were read from a file may not be categories, such as numbers with one typo; or
  /// empty. A formula rejects such a column, with this reason, unless it is inside factor().
  std::string_view doubt() const { return doubt_ ? std::string_view(*doubt_) : std::string_view(); }

  /// A copy whose `doubt()` is `reason`.
  BasicColumn with_doubt(std::string reason) const;

  /// False if the text of the cells is lost, as in another encoding than UTF-8. `doubt()` says why,
  /// and factor() does not override it.
  bool is_usable() const { return !unusable_; }

  /// A copy that every call rejects with `reason`.
  BasicColumn as_unusable(std::string reason) const;

  /// `days` for dates, `seconds` for timestamps, and `none` for any other column.
  TimeUnit time_unit() const { return time_unit_; }

  /// The same numbers as dates or timestamps, or with `none` as plain numbers. Throws DataError
  /// unless the column is numeric.
  BasicColumn with_time_unit(TimeUnit unit) const;

  /// This column, copied only if it is borrowed.
  BasicColumn owned() const;

  /// The given rows, in the given order. A factor keeps all its levels.
  BasicColumn take(std::span<const std::size_t> rows) const;

 private:
  friend struct detail::Access;

  /// Null unless some cell has a spelling that its value does not reproduce.
  const detail::CellSpellings* spellings() const { return spellings_.get(); }

  /// Empty if the cell has none.
  std::string_view spelling(std::size_t row) const {
    return spellings_ ? spellings_->find(row) : std::string_view();
  }

  BasicColumn with_spellings(detail::CellSpellings spellings) const;

  /// The owner of borrowed values may change these along with them.
  BasicColumn with_shared_spellings(std::shared_ptr<const detail::CellSpellings> spellings) const;

  void set_values(std::vector<T>&& values);

  void require_row(std::size_t row) const {
    if (row >= size()) throw_out_of_range(row);
  }

  [[noreturn]] void throw_out_of_range(std::size_t row) const;
  [[noreturn]] void throw_wrong_type() const;

  // A moved-from column is an empty numeric one.
  detail::ResetOnMove<ColumnType> type_ = ColumnType::numeric;
  detail::ResetOnMove<TimeUnit> time_unit_ = TimeUnit::none;
  detail::ResetOnMove<bool> ordered_ = false;
  detail::ResetOnMove<bool> unusable_ = false;
  detail::ResetOnMove<std::span<const T>> values_;
  std::shared_ptr<const void> owner_;
  std::shared_ptr<const std::vector<LevelCode>> codes_;
  std::shared_ptr<const std::vector<std::string>> levels_;
  std::shared_ptr<const std::string> doubt_;
  std::shared_ptr<const detail::CellSpellings> spellings_;
};

using Column = BasicColumn<double>;

namespace detail {

/// Whether a cell is a number that is neither a time nor spelled.
template <Scalar T>
bool is_plain_number(const BasicColumn<T>& column, std::size_t row) {
  return column.is_numeric() && column.time_unit() == TimeUnit::none &&
         Access::spelling(column, row).empty();
}

/// The value of a numeric cell, which for a time is exact also in a column of floats.
template <Scalar T>
Working<T> get_cell_value(const BasicColumn<T>& column, std::size_t row) {
  const T value = column.values()[row];
  return column.time_unit() == TimeUnit::none
             ? value
             : get_time_value(value, Access::spelling(column, row));
}

/// Throws DataError, with its `doubt()`, if the column `name` is not usable.
template <Scalar T>
void require_usable(const BasicColumn<T>& column, std::string_view name) {
  if (!column.is_usable())
    throw_error<DataError>({"column ", Quoted{name}, " cannot be used: ", column.doubt()});
}

}  // namespace detail

}  // namespace mlr

#include <mlr/data/impl/column.hpp>
