#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mlr::test {

/// The pieces of `text` between separators, empty ones included.
inline std::vector<std::string> split_at(std::string_view text, char separator) {
  std::vector<std::string> pieces(1);
  for (const char c : text) {
    if (c == separator) {
      pieces.emplace_back();
    } else {
      pieces.back() += c;
    }
  }
  return pieces;
}

/// The lines of text that ends with a line break.
inline std::vector<std::string> lines_in(std::string_view text) {
  std::vector<std::string> lines = split_at(text, '\n');
  lines.pop_back();
  return lines;
}

}  // namespace mlr::test
