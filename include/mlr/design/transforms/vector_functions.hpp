#pragma once

#include <array>
#include <cmath>
#include <compare>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/integer_text.hpp>
#include <mlr/design/limits.hpp>
#include <mlr/design/transforms/call.hpp>
#include <mlr/design/transforms/column_statistics.hpp>
#include <mlr/design/transforms/identifiers.hpp>
#include <mlr/design/transforms/labels.hpp>

// Compiles the functions whose results are constants: vectors, and statistics of whole columns.
namespace mlr::detail {

template <Scalar T>
MLR_COLD void validate_vector_length(const Call<T>& call, Working<T> length) {
  if (is_finite(length) && length >= 1 && length <= max_vector_length) return;
  call.fail(concat({"a vector must have from 1 to ", max_vector_length,
                    " values (max_vector_length), but this has ", format_number_label<T>(length)}));
}

/// c().
template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_concatenation(const Call<T>& call) {
  using Real = Working<T>;
  const std::vector<Operand<T>> parts = call.list_variadic();
  bool has_text = false;
  for (const Operand<T>& part : parts) has_text = has_text || part.value->has_labels();
  Transform<Real>& result = call.result;
  result.kind = parts[0].value->kind;
  for (const Operand<T>& part : parts) {
    if (part.value->kind != result.kind) result.kind = ValueKind::number;
    if (has_text) {
      for (const std::string& text : part.get_strings()) append_item(result.labels, text);
    } else {
      const std::vector<Real>& numbers = part.get_numbers();
      for (std::size_t i = 0; i < numbers.size(); ++i)
        append_constant(result, numbers[i], part.value->get_identifier(i));
    }
    validate_vector_length(call, static_cast<Real>(result.labels.size() + result.constants.size()));
  }
  return has_text ? encode_strings(result) : result;
}

template <Scalar Real>
MLR_COLD std::vector<Real> make_sequence(Real from, Real step, std::size_t count) {
  std::vector<Real> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = from + opaque(static_cast<Real>(i) * step);
  return values;
}

/// `count` equally spaced values, with exact ends.
template <Scalar Real>
MLR_COLD std::vector<Real> make_grid(Real from, Real to, std::size_t count) {
  std::vector<Real> values =
      make_sequence(from, (to - from) / static_cast<Real>(count > 1 ? count - 1 : 1), count);
  values.back() = count > 1 ? to : from;
  return values;
}

/// The values from `from` to `to` in steps of `by`, or of 1 or -1 if that is null.
template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_range(const Call<T>& call, Working<T> from, Working<T> to,
                                              const Operand<T>* by) {
  using Real = Working<T>;
  const Real unit_step = to < from ? -1 : 1;
  const Real step = by != nullptr ? by->get_number() : unit_step;
  const Real count = std::floor((to - from) / step + Real{1e-10}) + 1;  // 0.3 / 0.1 is below 3.
  validate_vector_length(call, count);
  std::vector<Real>& values = call.result.constants;
  values = make_sequence(from, step, static_cast<std::size_t>(count));
  if ((values.back() - to) * step > 0) values.back() = to;
  return call.result;
}

template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_colon(const Call<T>& call) {
  if (!call.operands[0].value->is_constant() || !call.operands[1].value->is_constant())
    call.fail("inside a function, ':' counts as in 1:3; use * or interaction() for columns");
  const Working<T> from = call.operands[0].get_number();
  return compile_range<T>(call, from, call.operands[1].get_number(), nullptr);
}

template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_seq(const Call<T>& call) {
  const Working<T> from = call["from"].get_number();
  const Operand<T>* const by = call.find("by");
  const std::size_t count = call.get_integer("length.out", 1, max_vector_length, 0);
  if (count == 0) return compile_range(call, from, call["to"].get_number(), by);
  if (by != nullptr && call.find("to") != nullptr) by->fail("is one argument too many");
  call.result.constants = by != nullptr ? make_sequence(from, by->get_number(), count)
                                        : make_grid(from, call["to"].get_number(), count);
  return call.result;
}

/// The exact text of the maximum or minimum `value` of `x`, if that is a long integer in a column.
template <Scalar T>
MLR_COLD std::string find_extreme_identifier(const TrainingRows<T>& training,
                                             const Transform<Working<T>>& x, Working<T> value,
                                             bool is_maximum) {
  std::string extremum;
  if (x.operation != Operation::input || !exceeds_exact_integers<T>(value)) return extremum;
  const auto update_extremum = [&](std::string_view digits) {
    if (digits.empty()) return;
    if (extremum.empty() || std::is_gt(compare_decimals(digits, extremum)) == is_maximum)
      extremum = digits;
  };
  for_each_batch<T>(training, [&](const TrainingRows<T>& batch) {
    const ExactOperand<T> operand{&(*batch.bindings.columns)[x.input]};
    const std::span<const T> values =
        operand.is_exact() ? operand.column->values() : std::span<T>();
    NumberBuffer buffer;
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (!is_missing(values[row]) && values[row] == value && batch.rows->contains(row))
        update_extremum(operand.get_digits(row, buffer));
    }
    return true;
  });
  if (training.pool == nullptr) return extremum;
  for (const std::string& digits : training.pool->pool_labels({extremum})) update_extremum(digits);
  return extremum;
}

/// mean(), sum(), min(), max(), range(), sd() and var().
template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_statistic(const Call<T>& call) {
  using Real = Working<T>;
  const std::string& name = call.name();
  if (call.find("...") != nullptr)
    call.fail(concat({name, "() describes one whole column; pmin(), pmax() and + work by row"}));
  call.get_flag("na.rm", true);  // Only validated: missing values are always excluded.
  const Transform<Real>& x = call["x"].get_numeric_variable();
  const ValueSummary<Real> summary = call.summarize(x);
  if (name == "mean") return set_constant(call.result, summary.mean);
  if (name == "sum") return set_constant(call.result, summary.sum());
  for (const bool is_maximum : {false, true}) {
    if (!contains_word(is_maximum ? "max range" : "min range", name)) continue;
    const Real value = is_maximum ? summary.highest : summary.lowest;
    append_constant(call.result, value,
                    find_extreme_identifier(call.training, x, value, is_maximum));
  }
  if (!call.result.constants.empty()) return call.result;
  if (summary.count < 2) call.fail_on_data("needs at least two values");
  const Real deviation = compute_deviation(call.training, x, summary, summary.mean);
  return set_constant(call.result, name == "sd" ? deviation : deviation * deviation);
}

/// median() and quantile().
template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_quantile(const Call<T>& call) {
  using Real = Working<T>;
  static constexpr std::array<Real, 5> quartiles = {0, 0.25, 0.5, 0.75, 1};
  std::span<const Real> probabilities = quartiles;
  if (call.name() == "median") probabilities = probabilities.subspan(2, 1);
  if (const Operand<T>* operand = call.find("probs")) {
    probabilities = operand->get_numbers();
    for (const Real probability : probabilities) {
      if (probability < 0 || probability > 1) operand->fail("must lie between 0 and 1");
    }
  }
  call.get_flag("na.rm", true);  // Only validated: missing values are always excluded.
  const Transform<Real>& x = call["x"].get_numeric_variable();
  const ValueSummary<Real> summary = call.summarize(x);
  call.result.constants =
      compute_quantiles<T>(call.training, x, probabilities, summary.lowest, summary.highest);
  return call.result;
}

}  // namespace mlr::detail
