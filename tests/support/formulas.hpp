#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/formula/formula.hpp>

#include "support/checks.hpp"

namespace mlr::test {

/// The labels of the terms, between semicolons.
inline std::string joined_labels(const Terms& terms) {
  std::string labels;
  for (const Term& term : terms.terms) labels.append(labels.empty() ? "" : ";") += term.label;
  return labels;
}

/// Checks that parsing or expanding `text` fails with a message that holds all of `parts`.
inline void check_bad_formula(const std::string& text,
                              std::initializer_list<std::string_view> parts,
                              const std::vector<std::string>& columns = {"y", "a", "b", "weight"}) {
  check_throws<FormulaError>([&] { Formula(text).terms(columns); }, parts);
}

/// x1, x2, ...
inline std::vector<std::string> numbered_columns(std::size_t count) {
  std::vector<std::string> names(count, "x");
  for (std::size_t i = 0; i < count; ++i) names[i] += std::to_string(i + 1);
  return names;
}

}  // namespace mlr::test
