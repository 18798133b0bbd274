#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/storage/encoding/json_type.hpp>

namespace mlr::detail::storage {

/// An error that already names its path in the file.
class FieldError : public DataError {
 public:
  using DataError::DataError;
};

/// An untrusted value in a file, and its path there, such as "design.terms[0]". Each accessor
/// throws FieldError for a value of the wrong type or range.
class Field {
 public:
  /// Counts up to this are exact in any JSON reader, and a few of them add without overflow.
  static constexpr auto max_count = static_cast<std::size_t>(std::min<std::uint64_t>(
      std::uint64_t{1} << 53U, (std::numeric_limits<std::size_t>::max)() / 2));

  /// `value` must outlive this. The path of the top level is empty.
  explicit Field(const Json& value, std::string path = {})
      : value_(&value), path_(std::move(path)) {}

  const Json& json() const { return *value_; }

  /// `problem` completes a sentence whose subject is the path.
  [[noreturn]] void fail(std::initializer_list<TextPart> problem) const;

  void require(bool condition, const char* problem) const {
    if (!condition) fail({problem});
  }
  void require_size(std::size_t actual, std::uint64_t expected) const;
  void require_distinct(std::span<const std::string> names) const;

  /// Returns `action()`, and reports an Error from another layer as one of this field.
  template <std::invocable Action>
  auto validate(Action action) const {
    try {
      return action();
    } catch (const FieldError&) {
      throw;
    } catch (const Error& error) {
      fail({"cannot be used (", error.what(), ")"});
    }
  }

  bool is_null() const;
  bool is_number() const;

  // Of an object.
  std::optional<Field> find(const char* key) const;
  Field operator[](const char* key) const;

  // Of an array. `index` must be below `size()`.
  std::size_t size() const;
  Field item(std::size_t index) const;

  template <std::invocable<const Field&> ReadItem>
  auto read_list(ReadItem read_item) const {
    std::vector<decltype(read_item(*this))> items;
    // NOLINTNEXTLINE(performance-inefficient-vector-operation): allocate only for valid items.
    for (std::size_t i = 0; i < size(); ++i) items.push_back(read_item(item(i)));
    return items;
  }

  bool read_bool() const;
  std::size_t read_count(std::size_t min_value = 0, std::size_t max_value = max_count) const;
  /// An index into a list of `list_size` items.
  std::size_t read_index(std::size_t list_size) const;
  double read_double() const;
  std::vector<double> read_doubles() const;
  std::string read_text() const;
  std::vector<std::string> read_texts() const;
  std::vector<std::string> read_distinct_texts() const;

  template <class Enum, std::size_t Count>
  Enum read_enum(const EnumNames<Enum, Count>& names) const {
    const std::string text = read_text();
    std::string choices;
    for (const auto& [value, name] : names) {
      if (name == text) return value;
      choices.append(choices.empty() ? "" : ", ") += name;
    }
    fail({"must be one of ", choices});
  }

 private:
  std::string read_base64() const;

  const Json* value_;
  std::string path_;
};

}  // namespace mlr::detail::storage

#if !defined(MLR_COMPILED)
#include <mlr/storage/encoding/impl/field.ipp>
#endif
