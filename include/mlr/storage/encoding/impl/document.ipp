#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include <mlr/storage/encoding/document.hpp>
#include <mlr/storage/files.hpp>
#include <mlr/storage/limits.hpp>

namespace mlr::detail::storage {

/// The 64-bit FNV-1a hash (Fowler, Noll and Vo) of the values rather than of their text, so that a
/// file may be reformatted.
class Checksum {
 public:
  explicit Checksum(const Json& document) {
    for (auto member = document.begin(); member != document.end(); ++member) {
      if (member.key() != "checksum") add_member(member.key(), *member);
    }
  }

  std::string to_string() const { return std::to_string(hash_); }

 private:
  void add_byte(std::uint64_t byte) { hash_ = (hash_ ^ (byte & 0xFFU)) * 0x100000001B3U; }

  void add_word(std::uint64_t word) {
    for (unsigned shift = 0; shift < 64; shift += 8) add_byte(word >> shift);
  }

  void add_text(std::string_view text) {
    add_word(text.size());
    for (const char byte : text) add_byte(static_cast<unsigned char>(byte));
  }

  void add_member(std::string_view key, const Json& value) {
    add_text(key);
    add(value);
  }

  void add(const Json& value) {
    if (value.is_string()) return add_text(value.get_ref<const std::string&>());
    if (value.is_number()) {
      // Some programs flush subnormal numbers, or drop the sign of zero.
      const auto bits = std::bit_cast<std::uint64_t>(value.get<double>());
      return add_word((bits >> 52U & 0x7FFU) == 0 ? 0 : bits);
    }
    if (!value.is_structured()) return add_byte(value == true ? 1 : 0);
    add_word(value.size());
    for (auto entry = value.begin(); entry != value.end(); ++entry) {
      value.is_object() ? add_member(entry.key(), *entry) : add(*entry);
    }
  }

  std::uint64_t hash_ = 0xCBF29CE484222325U;
};

MLR_DECL std::string write_document(std::string_view kind, std::string_view scalar,
                                    FunctionRef<void(AddMember)> write_members) {
  Json document{
      {"format", "mlr"}, {"version", saved_format_version}, {"kind", kind}, {"scalar", scalar}};
  std::vector<const char*> keys = {"format", "version", "kind", "scalar"};
  write_members([&](const char* key) -> Json& { return document[keys.emplace_back(key)]; });
  std::string text = "{\n";
  for (const char* key : keys)
    text.append("\"").append(key).append("\": ").append(document[key].dump()) += ",\n";
  text += concat({R"("checksum": ")", Checksum(document).to_string(), "\"\n}\n"});
  require_saved_size(text.size());
  return text;
}

/// Bounds the recursion of Checksum.
MLR_DECL void require_nesting_limit(std::string_view text) {
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if ((c == ']' || c == '}') && depth > 0) --depth;
    if ((c == '[' || c == '{') && ++depth > max_saved_nesting) {
      throw_error<DataError>({"at byte ", i + 1, " the nesting depth ", depth,
                              " exceeds max_saved_nesting (", max_saved_nesting, ")"});
    }
  }
}

MLR_DECL Json parse_json(std::string_view text) {
  require_saved_size(text.size());
  require_nesting_limit(text);
  try {
    return Json::parse(text.data(), text.data() + text.size());
  } catch (const Json::parse_error& error) {
    const bool is_truncated = error.byte > text.size();
    throw_error<DataError>(
        {is_truncated ? "it is truncated after byte " : "it is not valid JSON at byte ",
         is_truncated ? text.size() : error.byte, "; restore it from a copy"});
  } catch (const Json::out_of_range&) {
    throw DataError("it is damaged: a number is too large for a double; restore it from a copy");
  }
}

MLR_DECL std::shared_ptr<const Json> read_document(std::string_view text, std::string_view kind,
                                                   std::string_view scalar) {
  auto document = std::make_shared<const Json>(parse_json(text));
  const Field top(*document);
  if (!document->contains("format") || top["format"].json() != "mlr") {
    throw DataError(R"(it was not saved by mlr: it lacks "format": "mlr")");
  }
  if (const std::size_t version = top["version"].read_count(1); version > saved_format_version) {
    throw_error<DataError>({"it has format version ", version,
                            ", but this mlr reads only up to version ", saved_format_version,
                            "; upgrade mlr"});
  }
  if (const std::string actual = top["kind"].read_text(); actual != kind) {
    top["kind"].require(actual == "fit" || actual == "stream", "must be fit or stream");
    throw_error<DataError>({"it holds a ", actual, ", not a ", kind, "; use load_", actual});
  }
  if (const std::string actual = top["scalar"].read_text(); actual != scalar) {
    top["scalar"].require(actual == "float" || actual == "double" || actual == "long double",
                          "must be float, double or long double");
    throw_error<DataError>({"it holds numbers of type ", actual, ", not ", scalar, "; use load_",
                            kind, "<", actual, ">"});
  }
  return document;
}

MLR_DECL void verify_checksum(const Field& top) {
  if (const std::optional<Field> saved = top.find("checksum")) {
    saved->require(saved->read_text() == Checksum(top.json()).to_string(),
                   "does not match, so a value has changed since it was saved");
  }
}

}  // namespace mlr::detail::storage
