#include <mlr/core/abi_guard.hpp>

template <>
bool mlr::detail::abi::mlr_compiled_needs_the_same_flags<mlr::detail::abi::Settings>() {
  return true;
}
