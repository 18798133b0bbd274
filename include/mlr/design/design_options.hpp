#pragma once

#include <string>
#include <utility>
#include <vector>

#include <mlr/design/contrast.hpp>

namespace mlr {

/// What happens to a row that lacks a value: it is dropped, or DataError is thrown.
enum class MissingRows { drop, refuse };

/// Which rows a design uses, and how it codes factors. An empty field selects the default.
struct DesignOptions {
  /// A column of precisions, or an expression such as "1/x^2". Each must be finite and not
  /// negative. A row of weight zero is excluded.
  std::string weights{};
  std::string subset{};  ///< An expression such as "hp > 100", true for the rows to use.
  MissingRows missing = MissingRows::drop;
  /// By the variable's name in the formula, such as "g" or "factor(cyl)".
  std::vector<std::pair<std::string, Contrast>> contrasts{};
  /// Further columns or expressions that are kept with the rows and must not be missing, such as
  /// clusters.
  std::vector<std::string> required{};
};

}  // namespace mlr
