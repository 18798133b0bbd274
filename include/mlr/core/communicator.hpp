#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include <mlr/core/function_ref.hpp>
#include <mlr/core/serializer.hpp>

namespace mlr::detail {

/// The processes that hold the rows of one fit; by default, one.
struct Communicator {
  std::size_t process_index = 0;
  std::size_t process_count = 1;
  /// `all_gather` for bytes. Only several processes need it.
  std::function<void(const std::string&, FunctionRef<void(std::string_view)>)> all_gather_bytes{};

  /// Calls `visit` with the `local` value of each process, in order. Every process must call it.
  /// A reduction in `visit` therefore rounds identically in all of them.
  template <std::default_initializable Value, std::invocable<Value&> Visit>
  void all_gather(Value local, Visit visit) const {
    if (process_count == 1) return visit(local);
    all_gather_bytes(Serializer::to_bytes(local), [&](std::string_view bytes) {
      Value value{};
      Serializer::from_bytes(bytes, value);
      visit(value);
    });
  }
};

}  // namespace mlr::detail
