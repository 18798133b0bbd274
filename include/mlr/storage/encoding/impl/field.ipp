#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include <mlr/core/scalar.hpp>
#include <mlr/storage/encoding/field.hpp>
#include <mlr/storage/encoding/packed.hpp>

namespace mlr::detail::storage {

MLR_DECL void Field::fail(std::initializer_list<TextPart> problem) const {
  throw_error<FieldError>({"it is damaged: ", path_.empty() ? "the top level" : "", path_, " ",
                           concat(problem), "; restore it from a copy"});
}

MLR_DECL void Field::require_size(std::size_t actual, std::uint64_t expected) const {
  if (actual != expected) fail({"has ", actual, " entries, but needs ", std::to_string(expected)});
}

MLR_DECL void Field::require_distinct(std::span<const std::string> names) const {
  std::unordered_set<std::string_view> seen(names.size());
  for (const std::string& name : names) {
    if (!seen.insert(name).second) fail({"repeats ", Quoted{name}});
  }
}

MLR_DECL bool Field::is_null() const { return value_->is_null(); }
MLR_DECL bool Field::is_number() const { return value_->is_number(); }

MLR_DECL std::optional<Field> Field::find(const char* key) const {
  require(value_->is_object(), "must be an object");
  const auto member = value_->find(key);
  if (member == value_->end()) return std::nullopt;
  return Field(*member, concat({path_, path_.empty() ? "" : ".", key}));
}

MLR_DECL Field Field::operator[](const char* key) const {
  if (std::optional<Field> member = find(key)) return std::move(*member);
  fail({"lacks ", Quoted{key}});
}

MLR_DECL std::size_t Field::size() const {
  require(value_->is_array(), "must be an array");
  return value_->size();
}

MLR_DECL Field Field::item(std::size_t index) const {
  assert(value_->is_array() && index < value_->size());
  return Field((*value_)[index], concat({path_, "[", index, "]"}));
}

MLR_DECL bool Field::read_bool() const {
  require(value_->is_boolean(), "must be true or false");
  return value_->get<bool>();
}

MLR_DECL std::size_t Field::read_count(std::size_t min_value, std::size_t max_value) const {
  if (value_->is_number_unsigned()) {
    const auto number = value_->get<std::uint64_t>();
    if (number >= min_value && number <= max_value) return value_->get<std::size_t>();
  }
  fail({"must be a whole number from ", min_value, " to ", max_value});
}

MLR_DECL std::size_t Field::read_index(std::size_t list_size) const {
  require(list_size > 0, "refers to an empty list");
  return read_count(0, list_size - 1);
}

MLR_DECL double Field::read_double() const {
  if (value_->is_number()) return value_->get<double>();
  if (*value_ == "NaN") return missing<double>;
  require(*value_ == "Inf" || *value_ == "-Inf", "must be a number");
  return *value_ == "Inf" ? infinity<double> : -infinity<double>;
}

MLR_DECL std::vector<double> Field::read_doubles() const {
  if (!value_->is_object())
    return read_list([](const Field& entry) { return entry.read_double(); });
  std::optional<std::vector<double>> numbers = unpack_doubles((*this)["packed"].read_base64());
  require(numbers.has_value(), "is not a list of packed numbers");
  return std::move(*numbers);
}

MLR_DECL std::string Field::read_base64() const {
  require(value_->is_string(), "must be a string");
  std::optional<std::string> bytes = from_base64(value_->get_ref<const std::string&>());
  require(bytes.has_value(), "is not base64");
  return std::move(*bytes);
}

MLR_DECL std::string Field::read_text() const {
  require(value_->is_string() || value_->is_object(), "must be a string");
  return value_->is_string() ? value_->get<std::string>() : (*this)["bytes"].read_base64();
}

MLR_DECL std::vector<std::string> Field::read_texts() const {
  return read_list([](const Field& entry) { return entry.read_text(); });
}

MLR_DECL std::vector<std::string> Field::read_distinct_texts() const {
  std::vector<std::string> texts = read_texts();
  require_distinct(texts);
  return texts;
}

}  // namespace mlr::detail::storage
