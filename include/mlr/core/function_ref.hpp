#pragma once

#include <utility>

namespace mlr::detail {

template <class Signature>
class FunctionRef;

/// A parameter that takes any callable, which must outlive it. Unlike std::function it never
/// allocates, and adds only one small function to the program for each callable.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <class Callable>
    requires requires(const Callable& callable) { callable(std::declval<Arguments>()...); }
  FunctionRef(const Callable& callable) : callable_(&callable), call_(call<Callable>) {}

  Result operator()(Arguments... arguments) const {
    return call_(callable_, std::forward<Arguments>(arguments)...);
  }

 private:
  template <class Callable>
  static Result call(const void* callable, Arguments... arguments) {
    return (*static_cast<const Callable*>(callable))(std::forward<Arguments>(arguments)...);
  }

  const void* callable_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace mlr::detail
