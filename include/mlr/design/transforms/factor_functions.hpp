#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/limits.hpp>
#include <mlr/design/transforms/call.hpp>
#include <mlr/design/transforms/column_statistics.hpp>
#include <mlr/design/transforms/labels.hpp>
#include <mlr/design/transforms/numeric_levels.hpp>
#include <mlr/design/transforms/scalar_functions.hpp>
#include <mlr/design/transforms/time_functions.hpp>
#include <mlr/design/transforms/vector_functions.hpp>

// Compiles the functions that make factors.
namespace mlr::detail {

template <Scalar Real>
MLR_COLD Transform<Real>& convert_logical_to_factor(Transform<Real>& x) {
  // A recoding to labels may give missing values, but NaN from a test must stay an error.
  if (x.operation == Operation::recode) apply_recoding<Real>(x, make_sequence<Real>(0, 1, 2), 0);
  return set_labels(x, split_words("FALSE TRUE"), /*ordered=*/false);
}

template <Scalar T>
MLR_COLD void validate_level_count(const Call<T>& call, std::size_t count) {
  if (count <= max_design_columns) return;
  call.fail_on_data(concat({"has at least ", count, " levels, which exceeds max_design_columns (",
                            max_design_columns, "); is it an identifier?"}));
}

/// Numbers become levels in numerical order. The numbers of `extra_levels`, unless that is null,
/// are levels even if no row has them.
template <Scalar T>
MLR_COLD Transform<Working<T>>& convert_to_factor(const Call<T>& call, const Operand<T>& operand,
                                                  const Operand<T>* extra_levels = nullptr) {
  using Real = Working<T>;
  Transform<Real> set;
  if (extra_levels != nullptr) {
    set.constants = extra_levels->get_numbers();
    set.identifiers = extra_levels->value->identifiers;
  }
  Transform<Real>& x = operand.get_variable();
  if (x.has_labels()) return x;
  if (x.kind == ValueKind::logical) return convert_logical_to_factor(x);
  DistinctNumbers<Real> distinct = find_distinct_numbers(call.training, x);
  if (x.operation != Operation::input && x.time_unit == TimeUnit::none) {
    const std::string source = deparse(*operand.source);
    for (const Real number : distinct.numbers) require_exact_key<T>(number, source);
  }
  if (call.training.is_stream())
    call.training.pool->add_earlier_numbers(deparse(*operand.source), distinct.numbers,
                                            distinct.spellings);
  validate_level_count(call, distinct.size());
  convert_numbers_to_factor<T>(x, distinct, set);
  // Numbers that differ only past the digits of their labels are one level.
  if (std::ranges::adjacent_find(x.labels) == x.labels.end()) return x;
  return rename_levels(x, std::vector(x.labels));
}

/// Removes the levels of `x` that occur in no training row.
template <Scalar T>
MLR_COLD void drop_unused_levels(const Call<T>& call, Transform<Working<T>>& x) {
  std::vector<std::string> levels;
  for (const Working<T> code : find_distinct_values(call.training, x, x.labels.size()))
    append_item(levels, x.labels[static_cast<std::size_t>(code)]);
  if (call.training.is_stream())
    call.training.pool->add_earlier_labels(deparse(*call["x"].source), x.labels, levels);
  if (levels.size() != x.labels.size()) set_levels(x, std::move(levels));
}

/// Applies the argument `labels`: one name for each level of `x`, or a prefix to be numbered.
template <Scalar T>
MLR_COLD Transform<Working<T>>& apply_level_names(Transform<Working<T>>& x,
                                                  const Operand<T>& labels) {
  std::vector<std::string> names = labels.get_strings();
  if (names.size() == 1 && x.labels.size() > 1)
    names = make_numbered_labels(x.labels.size(), names[0]);
  if (names.size() != x.labels.size())
    labels.fail(
        concat({"has ", names.size(), " labels, but there are ", x.labels.size(), " levels"}));
  return rename_levels(x, std::move(names));
}

/// factor(), ordered(), as.factor() and as.ordered().
template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_factor(const Call<T>& call) {
  using Real = Working<T>;
  const Operand<T>* const levels = call.find("levels");
  const Operand<T>* const labels = call.find("labels");
  if (levels == nullptr && labels != nullptr) call.require_all_levels();
  Transform<Real>& x = *call["x"].value;
  const bool has_numeric_levels = levels != nullptr && !levels->value->has_labels();
  const bool is_numeric = x.kind == ValueKind::number;
  if (has_numeric_levels && x.time_unit != TimeUnit::none)
    convert_time_unit(call, *levels->value, x.time_unit);
  convert_to_factor(call, call["x"], has_numeric_levels ? levels : nullptr);
  if (levels != nullptr) {
    std::vector<std::string> names = levels->get_strings();
    const std::size_t count = remove_duplicate_labels<Real>(names).size();
    if (names.size() < count) levels->fail("repeats a level");
    set_levels(x, match_spellings(x, names), missing<Real>).labels.swap(names);
  } else if (!is_numeric && (labels != nullptr || call.is_nested)) {
    // The level count is needed now. Otherwise row selection drops unused levels at no extra cost.
    drop_unused_levels(call, x);
  }
  if (labels != nullptr) apply_level_names(x, *labels);
  x.ordered =
      call.get_flag("ordered", x.ordered || contains_word("ordered as.ordered", call.name()));
  return x;
}

template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_relevel(const Call<T>& call) {
  Transform<Working<T>>& x = convert_to_factor(call, call["x"]);
  if (x.ordered)
    call["x"].fail("is ordered, so its levels cannot be moved; use C() for a baseline");
  if (call.training.is_provisional()) return x;
  std::vector<std::string> levels = x.labels;
  const Operand<T>& reference = call["ref"];
  std::size_t baseline = 0;
  if (reference.value->has_labels() || reference.value->time_unit != TimeUnit::none) {
    call.result.labels = match_spellings(x, {reference.get_string()});
    *reference.value = std::move(encode_strings(call.result));
    baseline = reference.get_level_index(levels);
  } else {
    baseline = reference.get_integer(1, levels.size()) - 1;
  }
  for (std::size_t i = baseline; i > 0; --i) levels[i].swap(levels[i - 1]);
  return set_levels(x, std::move(levels));
}

/// The code of a cell is code_1 + k_1 (code_2 + k_2 (...)), for factors of k_i levels.
template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_interaction(const Call<T>& call) {
  using Real = Working<T>;
  const std::string separator = call.find("sep") != nullptr ? call["sep"].get_string() : ".";
  call.get_flag("drop", true);
  const std::vector<Operand<T>> operands = call.list_variadic();
  call.validate_basis_size(operands.size(), "arguments");
  Transform<Real>& x = convert_to_factor(call, operands[0]);
  for (std::size_t i = 1; i < operands.size(); ++i) {
    Transform<Real>& next = convert_to_factor(call, operands[i]);
    const std::size_t stride = x.labels.size();
    const std::size_t cell_count = stride * next.labels.size();
    validate_level_count(call, cell_count);
    std::vector<std::string> labels(cell_count);
    for (std::size_t cell = 0; cell < cell_count; ++cell)
      labels[cell] = concat({x.labels[cell % stride], separator, next.labels[cell / stride]});
    remove_duplicate_labels<Real>(labels);
    if (labels.size() < cell_count)
      call.fail_on_data("gives two cells the same label; choose another 'sep'");
    apply_operation(next, Operation::multiply, static_cast<Real>(stride));
    set_labels(apply_operation(x, Operation::add, next), std::move(labels), /*ordered=*/false);
  }
  return x;
}

/// The most significant digits in the label of a break, which identify any double.
inline constexpr std::size_t max_break_digits = 17;

/// A break of times is rounded, below `max_break_digits`, in the direction that keeps whole days or
/// seconds in their interval.
template <Scalar Real>
MLR_COLD std::string format_break(Real value, TimeUnit unit, std::size_t digits, bool right) {
  if (!is_finite(value)) return value > 0 ? " Inf" : "-Inf";
  if (unit == TimeUnit::none) return format_general(value, static_cast<int>(digits));
  if (digits < max_break_digits) value = right ? std::floor(value) : std::ceil(value);
  NumberBuffer buffer;
  return std::string(format_cell(value, "", unit, buffer));
}

/// "(0,1]", with the fewest digits from `digits` up that distinguish the breaks.
template <Scalar Real>
MLR_COLD std::vector<std::string> make_interval_labels(const std::vector<Real>& breaks,
                                                       TimeUnit unit, std::size_t digits,
                                                       bool right, bool include_lowest) {
  std::vector<std::string> labels(breaks.size());
  do {
    for (std::size_t i = 0; i < labels.size(); ++i)
      labels[i] = format_break(breaks[i], unit, digits, right);
  } while (std::ranges::adjacent_find(labels) != labels.end() && ++digits <= max_break_digits);
  for (std::size_t i = 1; i < labels.size(); ++i)
    labels[i - 1] = concat({right ? "(" : "[", labels[i - 1], ",", labels[i], right ? "]" : ")"});
  labels.pop_back();
  if (include_lowest && right) labels.front().front() = '[';
  if (include_lowest && !right) labels.back().back() = ']';
  return labels;
}

/// The ascending breaks of cut(x, breaks). A single number is a count of equal intervals, whose
/// outer ends are moved out by a thousandth of the range, as R documents.
template <Scalar T>
MLR_COLD std::vector<Working<T>>& compute_breaks(const Call<T>& call,
                                                 const Transform<Working<T>>& x) {
  using Real = Working<T>;
  const Operand<T>& operand = call["breaks"];
  std::vector<Real>& breaks = operand.get_numbers();
  if (breaks.size() == 1) {
    if (operand.value->time_unit != TimeUnit::none)
      operand.fail("is one date, but an interval has two ends");
    const std::size_t interval_count = operand.get_integer(2, max_vector_length);
    const ValueSummary<Real> summary = call.summarize(x);
    if (summary.lowest == summary.highest) call.fail_on_data("cannot divide a constant column");
    breaks = make_grid(summary.lowest, summary.highest, interval_count + 1);
    breaks.front() -= (summary.highest - summary.lowest) / 1000;
    breaks.back() += (summary.highest - summary.lowest) / 1000;
  } else {
    operand.value->time_unit = x.time_unit;
    make_comparable<T>(*operand.value);
  }
  const std::size_t count = breaks.size();
  sort_distinct(breaks);
  if (breaks.size() < count) call.fail_on_data("has breaks that are equal; give fewer");
  return breaks;
}

template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_cut(const Call<T>& call) {
  using Real = Working<T>;
  Transform<Real>& x = make_comparable<T>(call["x"].get_numeric_variable());
  std::vector<Real>& breaks = compute_breaks(call, x);
  const bool right = call.get_flag("right", true);
  const bool include_lowest = call.get_flag("include.lowest", false);
  std::vector<std::string> labels =
      make_interval_labels(breaks, x.time_unit, call.get_integer("dig.lab", 1, max_break_digits, 3),
                           right, include_lowest);
  // An interval closed on the right is one closed on the left that starts at the next number.
  for (std::size_t i = 0; i < breaks.size(); ++i) {
    const bool is_included_end = include_lowest && i == (right ? 0 : breaks.size() - 1);
    if (right == is_included_end || !is_finite(breaks[i])) continue;
    breaks[i] = breaks[i] == 0 ? (std::numeric_limits<Real>::min)()  // Denormals may be flushed.
                               : std::nextafter(breaks[i], (std::numeric_limits<Real>::max)());
  }
  apply_operation(x, Operation::interval).constants.swap(breaks);
  set_labels(x, std::move(labels), call.get_flag("ordered_result", false));
  const Operand<T>* const names = call.find("labels");
  if (names == nullptr) return x;
  if (names->value->kind != ValueKind::logical) return apply_level_names(x, *names);
  if (call.get_flag("labels", false)) names->fail("must be FALSE or a label for each interval");
  return apply_operation(x, Operation::add, 1);
}

}  // namespace mlr::detail
