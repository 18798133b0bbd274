#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/report/markup/text_table.hpp>

namespace mlr {
namespace detail {

MLR_NOINLINE MLR_DECL void append_cell(std::string& out, std::string_view text, std::size_t width,
                                       Align alignment) {
  const std::string escaped = escape_controls(text);
  const std::size_t padding = width - (std::min)(width, get_display_width(escaped));
  const std::size_t start = out.size();
  append_text(out, escaped);
  out.insert(alignment == Align::left ? out.size() : start, padding, ' ');
}

MLR_NOINLINE MLR_DECL std::size_t get_max_width(std::span<const std::string> cells) {
  std::size_t width = 0;
  for (const std::string& cell : cells) {
    width = (std::max)(width, get_display_width(escape_controls(cell)));
  }
  return width;
}

MLR_DECL void require_rectangular(const TextTable& table) {
  for (const TextColumn& column : table.columns) {
    if (column.cells.size() == table.row_names.size()) continue;
    throw_error<DataError>({"column ", Quoted{column.header}, " has ", column.cells.size(),
                            " cells, but the table has ", table.row_names.size(), " rows"});
  }
}

MLR_DECL std::string render_text(const TextTable& table) {
  require_rectangular(table);
  const std::size_t name_width = get_max_width(table.row_names);
  std::vector<std::size_t> widths(table.columns.size());
  for (std::size_t i = 0; i < widths.size(); ++i) {
    const TextColumn& column = table.columns[i];
    widths[i] = 1 + (std::max)(get_max_width({&column.header, 1}), get_max_width(column.cells));
  }
  std::string out;
  std::size_t end = 0;
  do {
    const std::size_t first = end;
    std::size_t used = name_width;
    while (end < widths.size() && (end == first || used + widths[end] < line_width))
      used += widths[end++];
    for (std::size_t line = 0; line <= table.row_names.size(); ++line) {
      append_cell(out, line == 0 ? std::string_view() : table.row_names[line - 1], name_width,
                  Align::left);
      for (std::size_t i = first; i < end; ++i) {
        const TextColumn& column = table.columns[i];
        append_cell(out, line == 0 ? column.header : column.cells[line - 1], widths[i],
                    Align::right);
      }
      append_text(out, "\n");
    }
  } while (end < widths.size());
  if (!table.legend.empty()) append_text(out, concat({"---\n", table.legend, "\n"}));
  return out;
}

/// What a markup language puts around the cells of a row.
struct RowMarkup {
  std::string_view before_name;
  std::string_view after_name;
  std::string_view before_cell;
  std::string_view after_cell;
  std::string_view end;
};

/// The header row, `separator`, and the other rows. Cells lose their padding.
MLR_DECL std::string render_rows(const TextTable& table, Format format, const RowMarkup& header,
                                 std::string_view separator, const RowMarkup& body) {
  std::string out;
  for (std::size_t line = 0; line <= table.row_names.size(); ++line) {
    const RowMarkup& markup = line == 0 ? header : body;
    out += concat({markup.before_name, line == 0 ? "" : escape(table.row_names[line - 1], format),
                   markup.after_name});
    for (const TextColumn& column : table.columns) {
      std::string_view cell = line == 0 ? column.header : column.cells[line - 1];
      cell.remove_prefix((std::min)(cell.find_first_not_of(' '), cell.size()));
      cell = cell.substr(0, cell.find_last_not_of(' ') + 1);
      out.append(markup.before_cell).append(escape(cell, format)).append(markup.after_cell);
    }
    out.append(markup.end).append(line == 0 ? separator : "");
  }
  return out;
}

}  // namespace detail

MLR_DECL std::string render(const TextTable& table, Format format) {
  using detail::concat;
  using detail::render_rows;
  using detail::RowMarkup;
  if (format == Format::text) return detail::render_text(table);
  detail::require_rectangular(table);
  const std::string legend = detail::format_paragraph(table.legend, format);
  if (format == Format::markdown) {
    constexpr RowMarkup row{"| ", " |", " ", " |", "\n"};
    std::string rule = "|:--|";
    for (std::size_t i = 0; i < table.columns.size(); ++i) rule += "--:|";
    return render_rows(table, format, row, rule += '\n', row).append(legend);
  }
  if (format == Format::latex) {
    constexpr RowMarkup row{"", "", " & ", "", " \\\\\n"};
    return concat({"\\begin{tabular}{l", std::string(table.columns.size(), 'r'), "}\n\\hline\n",
                   render_rows(table, format, row, "\\hline\n", row), "\\hline\n\\end{tabular}\n",
                   legend});
  }
  constexpr RowMarkup header{"<tr><td>", "</td>", "<th scope=\"col\">", "</th>", "</tr>\n"};
  constexpr RowMarkup row{"<tr><th scope=\"row\">", "</th>", "<td>", "</td>", "</tr>\n"};
  return concat({"<table>\n<thead>\n",
                 render_rows(table, format, header, "</thead>\n<tbody>\n", row),
                 "</tbody>\n</table>\n", legend});
}

}  // namespace mlr
