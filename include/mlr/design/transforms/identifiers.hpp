#pragma once

#include <algorithm>
#include <cassert>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/attributes.hpp>
#include <mlr/core/code_table.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/indices.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/cell_text.hpp>
#include <mlr/data/column.hpp>
#include <mlr/data/integer_text.hpp>
#include <mlr/design/row_set.hpp>
#include <mlr/design/transforms/transform.hpp>

// Identifiers: integers of at least `exact_integer_limit`. Rounding keeps their order but makes
// ties, so numbers are compared first, and the exact text only where they are equal.
namespace mlr::detail {

/// Sets the exact text of constant `index`. The other constants get an empty one if they have none.
template <Scalar Real>
MLR_NOINLINE void set_identifier(Transform<Real>& set, std::size_t index, std::string_view text) {
  while (set.identifiers.size() < set.constants.size()) append_item(set.identifiers, "");
  assert(set.identifiers[index].empty());
  append_text(set.identifiers[index], text);
}

/// Gives each long constant of `set` its exact text, unless it has one.
template <Scalar T>
MLR_NOINLINE void add_identifiers(Transform<Working<T>>& set) {
  NumberBuffer buffer;
  for (std::size_t i = 0; i < set.constants.size(); ++i) {
    const Working<T> value = set.constants[i];
    if (is_finite(value) && exceeds_exact_integers<T>(value) && set.get_identifier(i).empty())
      set_identifier(set, i, format_exact_number(value, buffer));
  }
}

/// Appends a constant, with its exact text if it has one.
template <Scalar Real>
MLR_NOINLINE void append_constant(Transform<Real>& set, Real value, std::string_view identifier) {
  set.constants.push_back(value);
  if (!identifier.empty() || !set.identifiers.empty())
    set_identifier(set, set.constants.size() - 1, identifier);
}

/// Sorts the constants of `set`, which has identifiers, by exact value, and removes duplicates.
template <Scalar Real>
MLR_NOINLINE void sort_identifiers(Transform<Real>& set) {
  const auto less = [&](std::size_t a, std::size_t b) {
    if (set.constants[a] != set.constants[b]) return set.constants[a] < set.constants[b];
    return std::is_lt(compare_decimals(set.identifiers[a], set.identifiers[b]));
  };
  const std::size_t count = set.constants.size();
  std::vector<std::size_t> order = make_indices(count);
  sort_indices(order, less);
  Transform<Real> sorted;
  for (std::size_t i = 0; i < count; ++i) {
    if (i == 0 || less(order[i - 1], order[i]))
      append_constant(sorted, set.constants[order[i]], set.identifiers[order[i]]);
  }
  set.constants.swap(sorted.constants);
  set.identifiers.swap(sorted.identifiers);
}

/// The identifiers of a sorted `set` that round to `value`.
template <Scalar Real>
std::span<const std::string> find_ties(const Transform<Real>& set, Real value) {
  const auto ties = std::ranges::equal_range(set.constants, value);
  return {set.identifiers.data() + (ties.begin() - set.constants.begin()), ties.size()};
}

/// The index of the long integer `text`, which rounds to `value`, in a sorted `set` that has
/// identifiers. The size of the set if it is not there.
template <Scalar Real>
MLR_NOINLINE std::size_t find_identifier(const Transform<Real>& set, Real value,
                                         std::string_view text) {
  const std::span<const std::string> ties = find_ties(set, value);
  const auto found = std::ranges::partition_point(
      ties, [&](std::string_view tie) { return std::is_lt(compare_decimals(tie, text)); });
  if (found == ties.end() || std::is_neq(compare_decimals(*found, text)))
    return set.constants.size();
  return static_cast<std::size_t>(&*found - set.identifiers.data());
}

/// Corrects the positions `out` of the values `x` of `column` where they are long integers.
/// `index` has the identifiers of `set`, or is empty.
template <Scalar T>
MLR_NOINLINE void write_identifier_positions(const Transform<Working<T>>& set,
                                             const CodeTable& index, const BasicColumn<T>& column,
                                             const RowBlock& block, const Working<T>* x,
                                             Working<T>* out) {
  using Real = Working<T>;
  NumberBuffer buffer;
  for (std::size_t i = 0; i < block.count; ++i) {
    if (!exceeds_exact_integers<T>(x[i])) continue;
    const std::string_view spelling = Access::spelling(column, block[i]);
    if (const auto found =
            spelling.empty() ? std::nullopt : index.position(set.identifiers, spelling)) {
      out[i] = static_cast<Real>(*found);
      continue;
    }
    // A bare float or double may be a rounded identifier, which is known if only one rounds to it.
    if (spelling.empty() && !std::same_as<T, long double> && find_ties(set, x[i]).size() == 1)
      continue;
    const Real value = column.values()[block[i]];
    const std::size_t position =
        find_identifier(set, x[i], format_cell(value, spelling, TimeUnit::none, buffer));
    out[i] = position < set.constants.size() ? static_cast<Real>(position) : infinity<Real>;
  }
}

/// One side of a comparison: a numeric column, a constant with an identifier, or neither.
template <Scalar T>
struct ExactOperand {
  const BasicColumn<T>* column = nullptr;
  std::string_view constant{};

  bool is_exact() const {
    if (column == nullptr) return !constant.empty();
    return column->time_unit() == TimeUnit::none &&
           (Access::spellings(*column) != nullptr || std::same_as<T, long double>);
  }

  /// The digits of a row, or empty if they are not known beyond the rounded value.
  MLR_NOINLINE std::string_view get_digits(std::size_t row, NumberBuffer& buffer) const {
    std::string_view text = column != nullptr ? Access::spelling(*column, row) : constant;
    if (text.empty() && std::same_as<T, long double>)
      text = format_exact_number(column->values()[row], buffer);
    return text.find_first_not_of("-.0123456789") == std::string_view::npos ? text : "";
  }
};

/// Corrects the results `out` of `relation` where the values `x` and `y` tie only by rounding.
template <Scalar T, class Real = Working<T>>
MLR_NOINLINE void break_ties(Real (*relation)(Real, Real), ExactOperand<T> left,
                             ExactOperand<T> right, const RowBlock& block, const Real* x,
                             const Real* y, Real* out) {
  if (!left.is_exact() || !right.is_exact()) return;
  NumberBuffer left_buffer;
  NumberBuffer right_buffer;
  for (std::size_t i = 0; i < block.count; ++i) {
    if (!exceeds_exact_integers<T>(x[i]) || is_missing(y[i]) || x[i] != y[i]) continue;
    const std::string_view a = left.get_digits(block[i], left_buffer);
    const std::string_view b = right.get_digits(block[i], right_buffer);
    if (a.empty() || b.empty()) continue;
    const std::strong_ordering order = compare_decimals(a, b);
    out[i] = relation(Real(std::is_gt(order)), Real(std::is_lt(order)));
  }
}

/// Corrects the results `out` of x %% y, or with `is_quotient` of x %/% y, where x is a long
/// integer and y a positive one, by long division. These extract a field, such as a household code,
/// from an identifier.
template <Scalar T, class Real = Working<T>>
MLR_NOINLINE void divide_identifiers(bool is_quotient, ExactOperand<T> dividend,
                                     const RowBlock& block, const Real* x, const Real* y,
                                     Real* out) {
  constexpr std::uint64_t max_divisor = 1'000'000'000'000'000'000;  // Ten times it must fit.
  if (dividend.column == nullptr || !dividend.is_exact()) return;
  NumberBuffer buffer;
  for (std::size_t i = 0; i < block.count; ++i) {
    if (!exceeds_exact_integers<T>(x[i]) || !is_finite(y[i]) || y[i] < 1) continue;
    const std::uint64_t divisor = get_integer_magnitude(y[i]);
    const std::string_view digits = dividend.get_digits(block[i], buffer);
    if (divisor == 0 || divisor > max_divisor || !is_integer_text(digits)) continue;
    Real quotient = 0;
    std::uint64_t remainder = 0;
    for (const char digit : digits.substr(x[i] < 0 ? 1 : 0)) {
      remainder = 10 * remainder + static_cast<std::uint64_t>(digit - '0');
      const std::uint64_t next = remainder / divisor;
      quotient = 10 * quotient + static_cast<Real>(next);
      remainder %= divisor;
    }
    if (x[i] < 0) {  // R rounds the quotient down.
      quotient = remainder == 0 ? -quotient : -quotient - 1;
      remainder = (divisor - remainder) % divisor;
    }
    out[i] = is_quotient ? quotient : static_cast<Real>(remainder);
  }
}

MLR_INSTANTIATE(TRANSFORMS, void sort_identifiers(Transform<double>&));

}  // namespace mlr::detail
