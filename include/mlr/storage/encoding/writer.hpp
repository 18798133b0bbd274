#pragma once

#include <concepts>
#include <cstddef>
#include <string_view>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/storage/encoding/json_type.hpp>

// Writes values exactly, in a form that does not depend on the machine. Field reads them.
namespace mlr::detail::storage {

/// A new null member of `object`, or item of `array`. A null parent becomes an object or an array.
Json& add_member(Json& object, const char* key);
Json& add_item(Json& array);
void write_empty_array(Json& out);

void write_value(Json& out, bool value);
void write_value(Json& out, std::size_t count);
void write_value(Json& out, std::string_view text);
void write_value(Json& out, const char* text) = delete;  // It would convert to bool.
void write_value(Json& out, double number);
void write_value(Json& out, long double number);
void write_value(Json& out, const std::vector<double>& numbers);
void write_value(Json& out, const std::vector<long double>& numbers);

/// Calls `write_item(json, item)` for each of `items`.
template <class Items, std::invocable<Json&, const typename Items::value_type&> WriteItem>
void write_list(Json& out, const Items& items, WriteItem write_item) {
  write_empty_array(out);
  for (const auto& item : items) write_item(add_item(out), item);
}

template <class Item>
void write_value(Json& out, const std::vector<Item>& items) {
  write_empty_array(out);
  for (const Item& item : items) write_value(add_item(out), item);
}

template <class Value>
  requires requires(Json& out, const Value& value) { write_value(out, value); }
void write_member(Json& object, const char* key, const Value& value) {
  write_value(add_member(object, key), value);
}

template <class Enum, std::size_t Count>
void write_member(Json& object, const char* key, Enum value, const EnumNames<Enum, Count>& names) {
  for (const auto& [candidate, name] : names) {
    if (candidate == value) return write_member(object, key, name);
  }
  throw DataError("an option has a value that is not in its enumeration, so it cannot be saved");
}

}  // namespace mlr::detail::storage

#if !defined(MLR_COMPILED)
#include <mlr/storage/encoding/impl/writer.ipp>
#endif
