#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/time_unit.hpp>
#include <mlr/design/transforms/call.hpp>
#include <mlr/design/transforms/label_values.hpp>
#include <mlr/design/transforms/labels.hpp>
#include <mlr/design/transforms/scalar_functions.hpp>
#include <mlr/formula/expression.hpp>

// Dates and timestamps in formulas: literals, conversions, and one unit within each call.
namespace mlr::detail {

/// Throws FormulaError if `call` or an argument, also within parentheses and c(), is arithmetic
/// that looks like a date, such as 2020-01-03. Positions refer to `text`.
void reject_unquoted_dates(std::string_view text, const Expression& call);

/// "2020-01-03". The fields need not form a valid date.
std::string format_date_fields(long long year, long long month, long long day);

/// Throws FormulaError if an operand is a number that looks like a date, such as 20200103.
template <Scalar T>
MLR_COLD void reject_compact_dates(const Call<T>& call) {
  using Real = Working<T>;
  for (const Operand<T>& operand : call.operands) {
    if (!operand.value->is_constant() || operand.value->time_unit != TimeUnit::none) continue;
    for (const Real number : operand.value->constants) {
      if (!is_finite(number) || number < 19000101 || number > 21991231) continue;
      const long long digits = std::llround(number);
      const std::string date = format_date_fields(digits / 10000, digits / 100 % 100, digits % 100);
      if (is_missing(parse_time_label<Real>(date).value)) continue;
      operand.fail(concat({"is a number; write a date in quotes, as \"", date, "\""}));
    }
  }
}

/// Converts constant strings to dates, or to timestamps if one has a time of day.
template <Scalar T>
MLR_COLD void parse_time_literals(const Operand<T>& operand) {
  using Real = Working<T>;
  if (!operand.value->is_constant() || !operand.value->has_labels()) return;
  const std::vector<std::string> texts = operand.get_strings();
  TimeUnit unit = TimeUnit::days;
  for (const std::string& text : texts) {
    const ParsedTime<Real> time = parse_time_label<Real>(text);
    if (is_missing(time.value))
      operand.fail(R"(is not a date; write one as "2020-01-31" or "2020-01-31 13:30:00")");
    unit = (std::max)(unit, time.unit);
  }
  *operand.value = {.time_unit = unit};
  for (const std::string& text : texts)
    append_constant(*operand.value, parse_time_label<Real>(text).in(unit), "");
}

/// Converts `x` to `unit`. A plain number is taken to be in that unit already.
template <Scalar T>
MLR_COLD Transform<Working<T>>& convert_time_unit(const Call<T>& call, Transform<Working<T>>& x,
                                                  TimeUnit unit) {
  if (x.time_unit != TimeUnit::none && x.time_unit != unit) {
    call.fold(apply_operation(x,
                              unit == TimeUnit::seconds ? Operation::multiply : Operation::divide,
                              static_cast<Working<T>>(seconds_per_day)));
  }
  x.time_unit = unit;
  return x;
}

/// The finest unit among the operands that are columns or, if none has one, among the constants.
template <Scalar T>
MLR_COLD TimeUnit choose_time_unit(const Call<T>& call) {
  TimeUnit column_unit = TimeUnit::none;
  TimeUnit constant_unit = TimeUnit::none;
  for (const Operand<T>& operand : call.operands) {
    TimeUnit& unit = operand.value->is_constant() ? constant_unit : column_unit;
    unit = (std::max)(unit, operand.value->time_unit);
  }
  return column_unit != TimeUnit::none ? column_unit : constant_unit;
}

/// Parses the date literals of a built-in call that has a time among its operands, and converts all
/// its times to one unit. Returns the unit of the result.
template <Scalar T>
MLR_COLD TimeUnit align_time_units(const Call<T>& call) {
  const std::string& name = call.name();
  const TimeUnit unit = choose_time_unit(call);
  const bool compares = is_comparison(name) || name == "%in%";
  if (unit != TimeUnit::none || (compares && call.operands[0].value->has_labels()))
    reject_unquoted_dates(call.text, call.source);
  if (unit == TimeUnit::none) return unit;
  if (compares) reject_compact_dates(call);
  const bool returns_time = contains_word(
      "c seq ifelse pmin pmax min max range mean median quantile floor ceiling round trunc", name);
  const bool is_sum = call.operands.size() == 2 && contains_word("+ -", name);
  if (!compares && !returns_time && !is_sum && !contains_word("cut bs ns scale", name))
    return TimeUnit::none;
  std::size_t time_count = 0;
  const Operand<T>* unitless_column = nullptr;
  bool has_time_column = false;
  bool has_conversion = false;
  for (std::size_t i = 0; i < call.operands.size(); ++i) {
    const Operand<T>& operand = call.operands[i];
    Transform<Working<T>>& x = *operand.value;
    has_conversion |= operand.source->kind == Expression::Kind::call &&
                      contains_word("as.Date as.POSIXct", operand.source->text);
    if (!call.parameters.empty() && contains_word("labels test", call.parameters[i])) continue;
    parse_time_literals(operand);
    if (x.time_unit == TimeUnit::none) {
      if (!x.is_constant() && !x.has_labels()) unitless_column = &operand;
      continue;
    }
    ++time_count;
    has_time_column = has_time_column || !x.is_constant();
    convert_time_unit(call, x, unit);
  }
  const bool is_shift = is_sum && time_count == 1 &&
                        (name == "+" || call.operands[0].value->time_unit != TimeUnit::none);
  if (unitless_column != nullptr && !has_time_column && !is_shift && has_conversion) {
    unitless_column->fail(
        "holds plain numbers, which may be days or seconds; say which with as.Date() or "
        "as.POSIXct()");
  }
  return returns_time || is_shift ? unit : TimeUnit::none;
}

/// as.Date() and as.POSIXct().
template <Scalar T>
MLR_COLD Transform<Working<T>>& compile_as_time(const Call<T>& call) {
  using Real = Working<T>;
  reject_unquoted_dates(call.text, call.source);
  const Operand<T>* const zone = call.find("tz");
  if (zone != nullptr && !contains_word("UTC GMT", zone->get_string()))
    zone->fail(R"(must be "UTC"; give an offset in the text, as in "2020-01-31 13:30+01:00")");
  const Operand<T>& operand = call["x"];
  parse_time_literals(operand);
  Transform<Real>& x = operand.get_column();
  if (x.kind == ValueKind::logical) operand.fail("is true or false, not a date");
  if (x.has_labels()) {
    for (const std::string& label : x.labels) {
      if (!is_missing(parse_time_label<Real>(label).value)) continue;
      call.fail_on_data(concat({"has the label ", Quoted{label}, ", which is not a date"}));
    }
    apply_label_parser(x, seconds_parser);
    x.time_unit = TimeUnit::seconds;
  }
  if (call.name() != "as.Date") return convert_time_unit(call, x, TimeUnit::seconds);
  if (x.time_unit == TimeUnit::seconds)
    call.fold(apply_builtin(convert_time_unit(call, x, TimeUnit::days), "floor"));
  x.time_unit = TimeUnit::days;
  return x;
}

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/design/transforms/impl/time_functions.ipp>
#endif
