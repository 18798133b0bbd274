#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/integer_text.hpp>
#include <mlr/design/transforms/call.hpp>
#include <mlr/design/transforms/labels.hpp>
#include <mlr/design/transforms/numeric_levels.hpp>
#include <mlr/design/transforms/scalar_functions.hpp>
#include <mlr/design/transforms/time_functions.hpp>
#include <mlr/design/transforms/vector_functions.hpp>

// Compiles operators.
namespace mlr::detail {

/// x = `if_found` where its label is one of `labels`, and the negation where it is another.
template <Scalar Real>
MLR_COLD Transform<Real>& apply_label_test(Transform<Real>& x, std::vector<std::string>&& labels,
                                           bool if_found, Real if_missing) {
  labels = match_spellings(x, std::move(labels));
  remove_duplicate_labels<Real>(labels);
  // An input is matched by label, so new rows may have a label that the training rows lacked.
  if (x.operation == Operation::input) x.labels = labels;
  std::vector<Real> table = find_label_indices<Real>(x.labels, labels, -1);
  std::size_t found_count = 0;
  for (Real& entry : table) {
    found_count += entry >= 0 ? 1 : 0;
    entry = Real((entry >= 0) == if_found);
  }
  // An unseen label could be one of `labels` that `x` does not list.
  const Real if_unseen = found_count == labels.size() ? Real(!if_found) : missing<Real>;
  apply_recoding(x, std::move(table), if_unseen, if_missing).kind = ValueKind::logical;
  return x;
}

/// Replaces each label of `operand` by its index in `levels`.
template <Scalar T>
MLR_COLD Transform<Working<T>>& convert_to_level_index(const Operand<T>& operand,
                                                       std::span<const std::string> levels) {
  using Real = Working<T>;
  Transform<Real>& x = *operand.value;
  if (x.is_constant()) return set_constant(x, static_cast<Real>(operand.get_level_index(levels)));
  return apply_recoding(x, find_label_indices<Real>(x.labels, levels, 0), missing<Real>);
}

template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_label_comparison(const Call<T>& call) {
  using Real = Working<T>;
  const Operand<T>& left = call.operands[0];
  const Operand<T>& right = call.operands[1];
  const bool is_swapped =
      !left.value->has_labels() || (left.value->is_constant() && right.value->has_labels());
  const Operand<T>& factor = is_swapped ? right : left;
  const Operand<T>& other = is_swapped ? left : right;
  if (!other.value->has_labels() && !other.value->is_constant())
    other.fail("holds numbers, so it cannot be compared with labels");
  const bool is_equality = contains_word("== !=", call.name());
  if (is_equality && other.value->is_constant())
    return apply_label_test(*factor.value, {other.get_string()},
                            call.name() == "==", missing<Real>);
  if (!is_equality) {
    if (!factor.value->ordered) factor.fail("has no order; use ordered(), == or %in%");
    if (!other.value->is_constant() && other.value->labels != factor.value->labels)
      other.fail("has other levels than what it is compared with");
    if (!factor.has_fixed_levels()) call.require_all_levels();
  }
  std::vector<std::string> levels = is_equality ? left.value->labels : factor.value->labels;
  if (is_equality) add_labels(levels, right.value->labels);
  Transform<Real>& x = convert_to_level_index(left, levels);
  return add_argument(apply_builtin(x, call.name()), convert_to_level_index(right, levels));
}

/// Converts `literal` to numbers if it is integers in quotes, and `other` is a column of numbers.
template <Scalar T>
MLR_COLD void parse_quoted_integers(const Operand<T>& literal, const Operand<T>& other) {
  if (!literal.value->is_constant() || !literal.value->has_labels() || other.value->is_constant() ||
      other.value->kind != ValueKind::number) {
    return;
  }
  Transform<Working<T>> integers;
  for (const std::string& text : literal.get_strings()) {
    if (!is_integer_text(text)) return;
    append_integer<T>(integers, text);
  }
  *literal.value = std::move(integers);
}

template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_comparison(const Call<T>& call) {
  const Operand<T>& left = call.operands[0];
  const Operand<T>& right = call.operands[1];
  parse_quoted_integers(left, right);
  parse_quoted_integers(right, left);
  if (left.value->has_labels() || right.value->has_labels()) return compile_label_comparison(call);
  const bool needs_rounding = (left.value->is_constant() || right.value->is_constant()) &&
                              choose_time_unit(call) == TimeUnit::none;
  for (const Operand<T>& operand : call.operands) {
    Transform<Working<T>>& x = operand.get_numeric();
    if (!needs_rounding) continue;
    // A statistic such as median(x) comes from rounded values, so its digits must not break ties.
    const bool is_inexact = x.identifiers.empty() && operand.references_column();
    make_comparable<T>(x);
    if (is_inexact) x.identifiers.clear();
  }
  return add_argument(apply_builtin(*left.value, call.name()), *right.value);
}

/// %in%. As in R, a missing value is in no set.
template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_membership(const Call<T>& call) {
  using Real = Working<T>;
  Transform<Real>& x = *call.operands[0].value;
  const Operand<T>& set = call.operands[1];
  if (x.has_labels()) return apply_label_test<Real>(x, set.get_strings(), true, 0);
  parse_quoted_integers(set, call.operands[0]);
  set.get_numbers();
  apply_position<T>(call.operands[0].get_numeric(), *set.value);
  std::vector<Real> table(x.constants.size(), 1);
  apply_recoding<Real>(call.fold(x), std::move(table), 0, 0).kind = ValueKind::logical;
  return x;
}

/// Unary + and -, which keep the exact text of long integers.
template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_sign(const Call<T>& call, Transform<Working<T>>& x) {
  const bool is_minus = call.name() == "-";
  std::vector<std::string> identifiers = x.identifiers;
  call.fold(apply_operation(x, Operation::multiply, is_minus ? -1 : 1));
  for (std::string& digits : identifiers) {
    if (!is_minus || digits.empty()) continue;
    digits = digits[0] == '-' ? digits.substr(1) : concat({"-", digits});
  }
  if (x.is_constant()) x.identifiers.swap(identifiers);
  return x;
}

template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_operator(const Call<T>& call) {
  using Real = Working<T>;
  const std::string& symbol = call.name();
  if (symbol == ":") return compile_colon(call);
  if (symbol == "%in%") return compile_membership(call);
  if (is_comparison(symbol)) return compile_comparison(call);
  Transform<Real>& x = call.operands[0].get_numeric();
  if (call.operands.size() == 1)
    return symbol[0] == '!' ? apply_builtin(x, symbol) : compile_sign(call, x);
  if (symbol[0] == '+' || symbol[0] == '-') {  // A sum has one sign for each later operand.
    for (std::size_t i = 0; i < symbol.size(); ++i) {
      call.fold(apply_operation(x, symbol[i] == '+' ? Operation::add : Operation::subtract,
                                call.operands[i + 1].get_numeric()));
    }
    return x;
  }
  Transform<Real>& y = call.operands[1].get_numeric();
  if (symbol == "*") return apply_operation(x, Operation::multiply, y);
  if (symbol == "/") return apply_operation(x, Operation::divide, y);
  if (symbol == "^" && y.is_constant() && y.constants.size() == 1) {
    constexpr Real max_multiplied_power = 12;  // Above it std::pow is faster, with the same result.
    const Real power = y.constants[0];
    if (is_finite(power) && power >= 2 && power <= max_multiplied_power &&
        power == std::floor(power)) {
      apply_operation(x, Operation::powers).constants.swap(y.constants);
      return x;
    }
  }
  // && and || are & and |.
  return add_argument(apply_builtin(x, {symbol.data(), symbol[0] == '%' ? symbol.size() : 1}), y);
}

}  // namespace mlr::detail
