#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/level_code.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/integer_text.hpp>
#include <mlr/data/keys.hpp>
#include <mlr/data/label_set.hpp>

namespace mlr::detail {

MLR_COLD MLR_DECL void throw_two_spellings(std::string_view name, std::string_view one,
                                           std::string_view other) {
  throw_error<DataError>({"column ", Quoted{name}, " has both ", Quoted{one}, " and ",
                          Quoted{other}, ", which may be one code or two; spell them alike, or ",
                          "declare the column a factor in CsvOptions::types"});
}

MLR_NOINLINE MLR_DECL void require_one_spelling(const LabelSet& texts, std::string_view name) {
  LabelSet stripped_texts;
  std::vector<std::size_t> padded;  // The text that each stripped one came from.
  for (std::size_t code = 0; code < texts.size(); ++code) {
    if (!has_leading_zeros(texts[code])) continue;
    const std::string stripped = strip_leading_zeros(texts[code]);
    if (texts.find(stripped) != missing_code) throw_two_spellings(name, texts[code], stripped);
    const auto index = static_cast<std::size_t>(stripped_texts.find_or_add(stripped));
    if (index < padded.size()) throw_two_spellings(name, texts[padded[index]], texts[code]);
    padded.push_back(code);
  }
}

}  // namespace mlr::detail
