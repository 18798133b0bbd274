#pragma once

#include <array>
#include <cassert>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <numbers>
#include <string_view>
#include <type_traits>

#include <mlr/core/attributes.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/design/transforms/identifiers.hpp>
#include <mlr/design/transforms/transform.hpp>

namespace mlr::detail {

/// A function of one or two numbers. One of a single number ignores its second parameter.
template <Scalar Real>
struct ScalarFunction {
  std::string_view name;
  Real (*call)(Real, Real) = nullptr;
  std::size_t arity = 1;
  ValueKind kind = ValueKind::number;
  bool sees_missing = false;  ///< Otherwise a missing argument gives a missing result.
};

/// Kleene's three-valued logic, as in R: `&` if `dominant` is false, and `|` if it is true. A
/// missing operand gives a missing result unless the other one is `dominant`.
template <Scalar Real>
Real apply_kleene_logic(Real a, Real b, bool dominant) {
  const auto is_dominant = [&](Real x) { return !is_missing(x) && (x != 0) == dominant; };
  if (is_dominant(a) || is_dominant(b)) return Real(dominant);
  return is_missing(a) || is_missing(b) ? missing<Real> : Real(!dominant);
}

/// The remainder with the sign of the divisor.
template <Scalar Real>
Real compute_modulo(Real a, Real b) {
  const Real remainder = std::fmod(a, b);
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

/// The nearer of the two neighbours with `digits` decimals, or the even one on a tie.
template <Scalar Real>
Real round_to_digits(Real x, Real digits) {
  if (digits == 0) return std::nearbyint(x);
  const Real unit = std::pow(opaque(Real{10}), std::round(digits));
  if (!is_finite(x * unit) || std::abs(x * unit) * epsilon<Real> >= 1) return x;
  const Real below = std::floor(x * unit);
  const Real down = opaque(below / opaque(unit));
  const Real up = opaque(std::ceil(x * unit) / opaque(unit));
  const Real distance_down = opaque(x - down);
  const Real distance_up = opaque(up - x);
  return distance_down < distance_up ||
                 (distance_down == distance_up && std::fmod(below, Real{2}) == 0)
             ? down
             : up;
}

/// log |Γ(x)|, since std::lgamma writes a global sign, which is a data race. For large x,
/// Stirling's series (Abramowitz and Stegun 1964, chapter 6):
///   log Γ(x) = (x - 1/2) log x - x + log(2π) / 2 + 1/(12 x) - 1/(360 x^3) + 1/(1260 x^5) - ...
template <Scalar Real>
Real compute_log_gamma(Real x) {
  if (x < 170) return std::log(std::abs(std::tgamma(x)));
  const Real r = 1 / (x * x);
  const Real series = (Real{1} / 12 - r * (Real{1} / 360 - r / 1260)) / x;
  return (x - Real{0.5}) * std::log(x) - x + std::log(2 * std::numbers::pi_v<Real>) / 2 + series;
}

/// Functions of one number that a formula may call by name.
template <Scalar R>
inline constexpr auto math_functions = std::to_array<ScalarFunction<R>>({
    {"abs", [](R x, R) { return std::abs(x); }},
    {"sign", [](R x, R) { return R(x > 0) - R(x < 0); }},
    {"sqrt", [](R x, R) { return std::sqrt(x); }},
    {"exp", [](R x, R) { return std::exp(x); }},
    {"expm1", [](R x, R) { return std::expm1(x); }},
    {"log", [](R x, R) { return std::log(x); }},
    {"log2", [](R x, R) { return std::log2(x); }},
    {"log10", [](R x, R) { return std::log10(x); }},
    {"log1p", [](R x, R) { return std::log1p(x); }},
    {"sin", [](R x, R) { return std::sin(x); }},
    {"cos", [](R x, R) { return std::cos(x); }},
    {"tan", [](R x, R) { return std::tan(x); }},
    {"asin", [](R x, R) { return std::asin(x); }},
    {"acos", [](R x, R) { return std::acos(x); }},
    {"atan", [](R x, R) { return std::atan(x); }},
    {"sinh", [](R x, R) { return std::sinh(x); }},
    {"cosh", [](R x, R) { return std::cosh(x); }},
    {"tanh", [](R x, R) { return std::tanh(x); }},
    {"asinh", [](R x, R) { return std::asinh(x); }},
    {"acosh", [](R x, R) { return std::acosh(x); }},
    {"atanh", [](R x, R) { return std::atanh(x); }},
    {"floor", [](R x, R) { return std::floor(x); }},
    {"ceiling", [](R x, R) { return std::ceil(x); }},
    {"trunc", [](R x, R) { return std::trunc(x); }},
    {"gamma", [](R x, R) { return std::tgamma(x); }},
    {"lgamma", [](R x, R) { return compute_log_gamma(x); }},
    {"plogis", [](R x, R) { return 1 / (1 + std::exp(-x)); }},
    {"qlogis", [](R x, R) { return std::log(x / (1 - x)); }},
});

/// The primitives of the operators and of the other functions.
template <Scalar R>
inline constexpr auto operator_functions = std::to_array<ScalarFunction<R>>({
    {"^", [](R a, R b) { return std::pow(a, b); }, 2},
    {"%%", [](R a, R b) { return compute_modulo(a, b); }, 2},
    {"%/%", [](R a, R b) { return b == 0 ? a / b : std::round((a - compute_modulo(a, b)) / b); },
     2},
    {"round", [](R a, R b) { return round_to_digits(a, b); }, 2},
    {"pmin", [](R a, R b) { return b < a ? b : a; }, 2},
    {"pmax", [](R a, R b) { return b > a ? b : a; }, 2},
    {"==", [](R a, R b) { return R(a == b); }, 2, ValueKind::logical},
    {"!=", [](R a, R b) { return R(a != b); }, 2, ValueKind::logical},
    {"<", [](R a, R b) { return R(a < b); }, 2, ValueKind::logical},
    {"<=", [](R a, R b) { return R(a <= b); }, 2, ValueKind::logical},
    {">", [](R a, R b) { return R(a > b); }, 2, ValueKind::logical},
    {">=", [](R a, R b) { return R(a >= b); }, 2, ValueKind::logical},
    {"&", [](R a, R b) { return apply_kleene_logic(a, b, false); }, 2, ValueKind::logical, true},
    {"|", [](R a, R b) { return apply_kleene_logic(a, b, true); }, 2, ValueKind::logical, true},
    {"!", [](R x, R) { return R(x == 0); }, 1, ValueKind::logical},
    {"is.na", [](R x, R) { return R(is_missing(x)); }, 1, ValueKind::logical, true},
    {"presence", [](R, R) { return R(0); }},
    {"to_float", [](R x, R) { return R(opaque(static_cast<float>(x))); }},
    {"to_double", [](R x, R) { return R(opaque(static_cast<double>(x))); }},
});

inline bool is_comparison(std::string_view name) {
  return name == "<" || name == ">" || name.ends_with('=');
}

/// Null if no function has this name.
template <Scalar Real>
MLR_NOINLINE const ScalarFunction<Real>* find_scalar_function(std::string_view name) {
  for (const ScalarFunction<Real>& function : operator_functions<Real>) {
    if (function.name == name) return &function;
  }
  for (const ScalarFunction<Real>& function : math_functions<Real>) {
    if (function.name == name) return &function;
  }
  return nullptr;
}

/// x = name(x). A function of two numbers then needs `add_argument`.
template <Scalar Real>
MLR_COLD Transform<Real>& apply_builtin(Transform<Real>& x, std::string_view name) {
  const ScalarFunction<Real>* const function = find_scalar_function<Real>(name);
  assert(function != nullptr);
  apply_operation(x, Operation::builtin).name = name;
  x.kind = function->kind;
  return x;
}

/// `number` in the coarser of T and double. Without the fence, -ffast-math omits the rounding.
template <Scalar T>
Working<T> round_to_common(Working<T> number) {
  return opaque(static_cast<std::conditional_t<std::same_as<T, float>, float, double>>(number));
}

/// A formula's literals are doubles, and data are of type T. They are compared in the coarser
/// precision, so that `x == 0.1` finds 0.1 in a column of any type. Long constants keep their
/// exact text, and times are never rounded.
template <Scalar T>
MLR_COLD Transform<Working<T>>& make_comparable(Transform<Working<T>>& x) {
  if (x.time_unit != TimeUnit::none) return x;
  if (x.is_constant()) add_identifiers<T>(x);
  if constexpr (!std::same_as<T, double>) {
    if (!x.is_constant())
      return apply_builtin(x, std::same_as<T, float> ? "to_float" : "to_double");
    for (Working<T>& number : x.constants) number = round_to_common<T>(number);
  }
  return x;
}

}  // namespace mlr::detail
