#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <mlr/core/column_names.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/core/moved_from.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/data/column.hpp>
#include <mlr/data/make_column.hpp>

namespace mlr {

/// Named columns of equal length. Copying a frame shares its columns. Row indices count from 0.
/// A `name` matches as in `find`. An unknown or ambiguous one throws DataError.
template <Scalar T>
class BasicDataFrame {
 public:
  using Column = BasicColumn<T>;

  BasicDataFrame() = default;
  BasicDataFrame(const BasicDataFrame&);
  BasicDataFrame(BasicDataFrame&&) noexcept;
  BasicDataFrame& operator=(const BasicDataFrame&);
  BasicDataFrame& operator=(BasicDataFrame&&) noexcept;
  ~BasicDataFrame();

  /// Names may repeat, as they may in a file; using such a name is an error. Throws DataError if
  /// the counts of `names` and `columns`, or the lengths of two columns, differ.
  BasicDataFrame(std::vector<std::string> names, std::vector<Column> columns);

  /// Appends a column. Throws DataError if `name` is in use, or if its length is not `rows()`.
  BasicDataFrame& add(std::string name, Column column);

  template <ColumnValues Values>
  BasicDataFrame& add(std::string name, Values&& values) {
    return add(std::move(name), make_column<T>(std::forward<Values>(values)));
  }

  template <CellValue Cell>
  BasicDataFrame& add(std::string name, std::initializer_list<Cell> values) {
    return add(std::move(name), make_column<T>(values));
  }

  // For a list such as {1, 2.5}, whose type cannot be deduced.
  BasicDataFrame& add(std::string name, std::initializer_list<T> values) {
    return add(std::move(name), std::vector<T>(values));
  }

  // One short error, rather than a reason for each overload.
  template <class Values>
    requires(!ColumnValues<Values> && !std::convertible_to<Values, Column>)
  void add(std::string, Values&&) = delete;  // Pass ColumnValues: numbers, bools, strings or times.

  /// Appends the caller's own memory without a copy. It must outlive the frame and its copies, and
  /// may change between calls; a LinearModel copies the borrowed columns that it keeps.
  BasicDataFrame& borrow(std::string name, std::span<const T> values) {
    return add(std::move(name), Column::borrowed(values));
  }

  /// The same for an Eigen vector or map, or a column of a column-major matrix.
  template <class Values, class Plain = std::remove_cvref_t<Values>>
    requires detail::EigenObject<Plain>
  BasicDataFrame& borrow(std::string name, Values&& values) {
    static_assert(Plain::IsVectorAtCompileTime && Plain::InnerStrideAtCompileTime == 1,
                  "only consecutive numbers can be borrowed; use add()");
    static_assert(std::is_reference_v<Values> || !std::same_as<Plain, typename Plain::PlainObject>,
                  "a temporary would be destroyed before it is read; use add()");
    return borrow(std::move(name),
                  std::span<const T>(values.data(), detail::to_size(values.size())));
  }

  // A temporary would be destroyed before it is read: pass it to add().
  BasicDataFrame& borrow(std::string name, std::vector<T>&& values) = delete;

  /// Replaces the column of exactly this name, or appends it. Throws DataError if its length
  /// differs from that of the other columns.
  BasicDataFrame& set(std::string name, Column column);

  template <ColumnValues Values>
  BasicDataFrame& set(std::string name, Values&& values) {
    return set(std::move(name), make_column<T>(std::forward<Values>(values)));
  }

  template <CellValue Cell>
  BasicDataFrame& set(std::string name, std::initializer_list<Cell> values) {
    return set(std::move(name), make_column<T>(values));
  }

  BasicDataFrame& set(std::string name, std::initializer_list<T> values) {
    return set(std::move(name), std::vector<T>(values));
  }

  std::size_t rows() const { return columns_.empty() ? 0 : columns_.front().size(); }
  std::size_t cols() const { return columns_.size(); }
  const std::vector<std::string>& names() const { return names_.list(); }
  const std::vector<Column>& columns() const { return columns_; }

  /// The index of the column `name`, or else of the only one that differs from it in ASCII case.
  /// Throws DataError if two columns match equally.
  std::optional<std::size_t> find(std::string_view name) const;

  /// As find(), but an unknown name throws DataError, which suggests the nearest name.
  std::size_t position(std::string_view name) const;

  bool contains(std::string_view name) const { return find(name).has_value(); }
  const Column& operator[](std::string_view name) const { return columns_[position(name)]; }

  /// The numbers of a column as an Eigen vector, valid while the column lives. Throws DataError
  /// unless it is numeric.
  Eigen::Map<const Vector<T>> numbers(std::string_view name) const;

  /// Makes a column the row names: results are labelled by it, and `.` in a formula leaves it out.
  BasicDataFrame& set_row_names(std::string_view name);

  std::optional<std::size_t> row_name_column() const { return row_name_column_.get(); }

  /// The row's name, or else its number counting from 1.
  std::string row_name(std::size_t row) const;

  /// The named columns, in the given order.
  BasicDataFrame select(const std::vector<std::string>& names) const;

  // Without this, {"a", "b"} could be read as a pair of iterators.
  BasicDataFrame select(std::initializer_list<std::string> names) const {
    return select(std::vector<std::string>(names));
  }

  /// The given rows, in the given order; they may repeat. Throws DataError unless each is
  /// below `rows()`.
  BasicDataFrame take(const std::vector<std::size_t>& rows) const;

  /// The rows for whose index `keep` is true.
  template <class Predicate>
    requires(!ColumnValues<Predicate> && std::predicate<Predicate, std::size_t>)
  BasicDataFrame filter(Predicate keep) const {
    std::vector<std::size_t> kept;
    for (std::size_t row = 0; row < rows(); ++row) {
      if (keep(row)) kept.push_back(row);
    }
    return take(kept);
  }

  /// The rows where `mask` is true, as in `filter(frame.numbers("hp").array() > 100)`. Throws
  /// DataError unless it has `rows()` logical values.
  template <ColumnValues Mask>
  BasicDataFrame filter(const Mask& mask) const {
    return filter_by_mask(make_column<T>(mask));
  }

  /// The first `count` rows, or all if there are fewer.
  BasicDataFrame head(std::size_t count = 6) const;

 private:
  using Match = detail::ColumnNames::Match;

  BasicDataFrame filter_by_mask(const Column& mask) const;

  std::optional<std::size_t> find_unique(std::string_view name, Match match) const;

  void require_length(std::string_view name, const Column& column) const;

  detail::ColumnNames names_;
  std::vector<Column> columns_;
  detail::ResetOnMove<std::optional<std::size_t>> row_name_column_;
};

using DataFrame = BasicDataFrame<double>;

}  // namespace mlr

#include <mlr/data/impl/data_frame.hpp>
