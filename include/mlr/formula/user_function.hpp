#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include <mlr/core/scalar.hpp>

namespace mlr {

/// A user's function of the numbers in one row.
template <Scalar T>
struct UserFunction {
  std::string name{};
  std::size_t arity = 0;
  std::function<T(std::span<const T>)> call{};
};

/// The maximum number of arguments of a `RowFunction`.
inline constexpr std::size_t max_function_arity = 16;

namespace detail {

/// The fewest arguments of type T, from one up, that `Callable` takes; 0 if there is no such count.
template <class Callable, Scalar T, std::same_as<T>... More>
constexpr std::size_t find_arity() {
  if constexpr (std::is_invocable_r_v<T, const Callable&, T, More...>) {
    return 1 + sizeof...(More);
  } else if constexpr (1 + sizeof...(More) < max_function_arity) {
    return find_arity<Callable, T, T, More...>();
  } else {
    return 0;
  }
}

}  // namespace detail

/// Takes one or more numbers and returns one. It is called as const, perhaps by several threads.
template <class Callable, class T>
concept RowFunction = std::copy_constructible<Callable> && (detail::find_arity<Callable, T>() > 0);

namespace detail {

template <Scalar T, RowFunction<T> Callable, std::size_t... Indices>
UserFunction<T> make_user_function(std::string name, Callable callable,
                                   std::index_sequence<Indices...> /*arguments*/) {
  return {std::move(name), sizeof...(Indices),
          [callable = std::move(callable)](std::span<const T> arguments) {
            return static_cast<T>(callable(T{arguments[Indices]}...));
          }};
}

}  // namespace detail
}  // namespace mlr
