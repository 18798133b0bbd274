#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/storage/encoding/numbers.hpp>
#include <mlr/storage/encoding/packed.hpp>
#include <mlr/storage/encoding/writer.hpp>

namespace mlr::detail::storage {

MLR_DECL Json& add_member(Json& object, const char* key) { return object[key]; }
MLR_DECL Json& add_item(Json& array) { return array.emplace_back(); }
MLR_DECL void write_empty_array(Json& out) { out = Json::array(); }
MLR_DECL void write_value(Json& out, bool value) { out = value; }
MLR_DECL void write_value(Json& out, std::size_t count) { out = count; }

/// JSON strings hold only UTF-8, so any other text is written in base64.
MLR_DECL void write_value(Json& out, std::string_view text) {
  out = text;
  try {
    if (!std::ranges::all_of(text, is_ascii)) static_cast<void>(out.dump());
  } catch (const Json::type_error&) {
    out = Json::object({{"bytes", to_base64(text)}});
  }
}

MLR_DECL void write_value(Json& out, double number) {
  if (is_finite(number)) {
    out = number;
  } else if (is_missing(number)) {
    out = "NaN";
  } else {
    out = std::bit_cast<std::uint64_t>(number) >> 63U == 0 ? "Inf" : "-Inf";
  }
}

MLR_DECL void write_value(Json& out, const std::vector<double>& numbers) {
  constexpr std::size_t max_decimal_count = 64;
  if (numbers.size() <= max_decimal_count) return write_value<double>(out, numbers);
  out["packed"] = to_base64(pack_doubles(numbers));
}

MLR_DECL void write_value(Json& out, long double number) {
  write_value(out, std::vector<long double>{number});
}

MLR_DECL void write_value(Json& out, const std::vector<long double>& numbers) {
  std::vector<double> parts;
  parts.reserve(long_double_parts * numbers.size());
  for (const long double number : numbers) {
    if (!is_finite(number) || number == 0) {
      parts.insert(parts.end(), {static_cast<double>(number), 0, 0, 0});
      continue;
    }
    int exponent = 0;
    long double remainder = std::frexp(number, &exponent);
    for (std::size_t k = 1; k < long_double_parts; ++k) {
      parts.push_back(opaque(static_cast<double>(remainder)));
      remainder = opaque(remainder - parts.back());
    }
    parts.push_back(exponent);
  }
  write_value(out, parts);
}

}  // namespace mlr::detail::storage
