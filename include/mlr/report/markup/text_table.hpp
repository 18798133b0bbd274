#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/report/markup/escape.hpp>

namespace mlr {

struct TextColumn {
  std::string header{};
  std::vector<std::string> cells{};  ///< One for each row.
};

/// A table whose numbers are already formatted.
struct TextTable {
  std::vector<std::string> row_names{};
  std::vector<TextColumn> columns{};
  std::string legend{};  ///< A line below the table, if any.
};

/// The table and its legend. Every line ends with a line break. Throws DataError unless each column
/// has one cell for each row name.
std::string render(const TextTable& table, Format format = Format::text);

namespace detail {

/// R's default width of a line.
inline constexpr std::size_t line_width = 80;

enum class Align { left, right };

/// Appends `text`, escaped as plain text and padded to `width` terminal columns.
void append_cell(std::string& out, std::string_view text, std::size_t width, Align alignment);

/// The largest display width of the escaped `cells`.
std::size_t get_max_width(std::span<const std::string> cells);

/// `render(table, Format::text)`. As in R, columns that exceed the line go into a block below.
std::string render_text(const TextTable& table);

}  // namespace detail
}  // namespace mlr

#if !defined(MLR_COMPILED)
#include <mlr/report/markup/impl/text_table.ipp>
#endif
