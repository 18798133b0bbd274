#pragma once

#include <concepts>
#include <type_traits>

#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>

// Members that give a class a defined moved-from state while its move operations stay implicit.
// A moved-from container is empty. Any other moved-from object throws until it is assigned to.
namespace mlr::detail {

/// A plain value that a move resets to `Value{}`, as it resets the vector or pointer that the value
/// describes.
template <std::semiregular Value>
  requires std::is_trivially_copyable_v<Value>
class ResetOnMove {
 public:
  ResetOnMove() = default;
  ResetOnMove(Value value) : value_(value) {}
  ResetOnMove(const ResetOnMove&) = default;
  ResetOnMove(ResetOnMove&& other) noexcept : value_(other.value_) { other.value_ = {}; }
  ResetOnMove& operator=(const ResetOnMove&) = default;
  ~ResetOnMove() = default;

  /// A self-move resets the value too, because it may empty a vector.
  ResetOnMove& operator=(ResetOnMove&& other) noexcept {
    value_ = other.value_;
    other.value_ = {};
    return *this;
  }

  const Value& get() const { return value_; }
  operator const Value&() const { return value_; }

 private:
  Value value_{};
};

/// Records whether the object that holds it has been moved from.
template <std::derived_from<Error> Exception = FitError>
class MoveGuard {
 public:
  /// Throws `Exception` if it has. `object` is a noun for the message, such as "fit".
  void check(const char* object) const {
    if (!is_valid_)
      throw_error<Exception>({"this ", object, " was moved from; assign to it before using it"});
  }

 private:
  ResetOnMove<bool> is_valid_ = true;
};

}  // namespace mlr::detail
