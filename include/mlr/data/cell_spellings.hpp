#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/scalar.hpp>

namespace mlr::detail {

/// From this magnitude on, two integers may round to one number. It is that of double for long
/// double too, because the literals of a formula are doubles.
template <Scalar T>
inline constexpr T exact_integer_limit = std::same_as<T, float> ? T{0x1p24} : T{0x1p53};

/// Whether `value` is not missing and has reached `exact_integer_limit`.
template <Scalar T, Scalar Real>
bool exceeds_exact_integers(Real value) {
  return !is_missing(value) && std::abs(value) >= Real{exact_integer_limit<T>};
}

/// The source text of the few cells that a column's values do not reproduce:
/// - an integer from `exact_integer_limit` on, or with leading zeros, as its sign and digits;
/// - a time that a float rounds, as its seconds or days in decimal;
/// - a missing marker that would be a label in a column of text, such as N/A.
class CellSpellings {
 public:
  std::size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }

  /// The row and the text of entry `index`. Rows ascend.
  std::size_t row(std::size_t index) const { return entries_[index].row; }
  std::string_view text(std::size_t index) const {
    const std::size_t start = index == 0 ? 0 : entries_[index - 1].end;
    return {characters_.data() + start, entries_[index].end - start};
  }

  /// The spelling of `row`, or empty if it has none.
  std::string_view find(std::size_t row) const {
    // In a column of long identifiers every row has an entry.
    return row < size() && entries_[row].row == row ? text(row) : search(row);
  }

  /// `row` must be greater than every row added before, and `spelling` must not be empty.
  void add(std::size_t row, std::string_view spelling);

  /// `time` as a T. If that rounds it, its exact value is added for `row`.
  template <Scalar T>
  T round_time(std::size_t row, Working<T> time) {
    const T rounded = opaque(static_cast<T>(time));
    if (is_finite(time) && rounded != time) add_time(row, static_cast<double>(time));
    return rounded;
  }

  void add_integer(std::size_t row, bool negative, std::uint64_t magnitude);

  /// Adds the entries of `other`, whose row 0 is `first_row` here.
  void append(const CellSpellings& other, std::size_t first_row);

  /// Keeps the capacity.
  void clear() {
    entries_.clear();
    characters_.clear();
  }

  /// The spellings of a column that consists of these rows.
  CellSpellings take(std::span<const std::size_t> rows) const;

 private:
  std::string_view search(std::size_t row) const;
  void add_time(std::size_t row, double time);

  struct Entry {
    std::size_t row;
    std::size_t end;  ///< Of its text in `characters_`.
  };

  std::vector<Entry> entries_;
  std::string characters_;
};

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/data/impl/cell_spellings.ipp>
#endif
