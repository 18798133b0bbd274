#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/csv/cells.hpp>
#include <mlr/csv/encoding.hpp>
#include <mlr/csv/errors.hpp>
#include <mlr/csv/layout.hpp>
#include <mlr/csv/layout_sample.hpp>
#include <mlr/csv/options.hpp>
#include <mlr/csv/preamble.hpp>
#include <mlr/csv/scanner.hpp>

namespace mlr::detail::csv {

inline bool can_separate(char c) {
  return is_ascii(c) && !is_letter(c) && !is_digit(c) && !is_line_end(c) && c != '\0' &&
         !is_one_of(c, "\".+-");
}

/// Throws DataError for an invalid option.
inline void check_options(const CsvOptions& options) {
  if (options.separator && !can_separate(*options.separator)) {
    throw_error<DataError>(
        {"CsvOptions::separator cannot be a letter, digit, sign, point, quote or line end"});
  }
  if (options.decimal && *options.decimal != '.' && *options.decimal != ',') {
    throw_error<DataError>({"CsvOptions::decimal must be '.' or ','"});
  }
  if (options.last_line && *options.last_line < options.header_line.value_or(1)) {
    throw_error<DataError>({"CsvOptions::last_line lies above the header; lines count from 1"});
  }
}

/// The separator that a first line such as `sep=;` gives.
inline std::optional<char> parse_separator_line(std::string_view text) {
  remove_prefix(text, "\"");
  if (!remove_prefix(text, "sep=") || !can_separate(text[0])) return std::nullopt;
  return text[0];
}

inline void remove_line(std::string_view& text) {
  const std::size_t end = text.find_first_of("\r\n");
  text.remove_prefix(end + (ends_line(&text[end]) ? 1 : 2));
}

MLR_COLD inline LayoutSample detect_separator(std::string_view text, bool may_have_preamble) {
  LayoutSample best(text, ',', may_have_preamble);
  char tied_separator = 0;
  for (const char separator : {';', '\t', '|'}) {
    if (text.find(separator) == std::string_view::npos) continue;
    LayoutSample sample(text, separator, may_have_preamble);
    // A ragged table still shows its separator in the header.
    if (sample.empty() || (!sample.is_table() && sample.header().extent < 2)) continue;
    if (best.empty() || best.width() < 2 || sample.score() > best.score()) {
      best = std::move(sample);
      tied_separator = 0;
    } else if (sample.score() == best.score()) {
      tied_separator = separator;
    }
  }
  if (tied_separator != 0) {
    const char first = best.separator();
    throw_error<DataError>({"both ", Quoted{{&first, 1}}, " and ", Quoted{{&tied_separator, 1}},
                            " could separate the cells; set CsvOptions::separator"});
  }
  if (best.is_table() && best.header().extent > 1) return best;
  LayoutSample spaced(text, ' ', may_have_preamble);
  // Quoted names between spaces show the separator even if the rows are ragged.
  const bool fits_header = !best.empty() && best.header().error != nullptr && spaced.is_table() &&
                           spaced.header().error == nullptr;
  return std::move(spaced.is_rectangular_table() || fits_header ? spaced : best);
}

/// Names the columns: V1, V2, ... where the file does not, and `rownames` above R's row names.
MLR_COLD inline void name_columns(Layout& layout, const LayoutSample& sample, bool has_header) {
  const SampleRow& header = sample.header();
  if (has_header && sample.lacks_row_name_cell()) append_item(layout.names, "");
  std::string scratch;
  for (const Cell& cell : header.cells) {
    append_item(layout.names, has_header ? trim_blanks(unescape(cell, scratch)) : "");
  }
  // A trailing separator may be on the header, on the rows, or on both.
  const std::size_t named = layout.names.size() - header.cells.size() + header.extent;
  const std::size_t used = (std::max)(named, sample.extent());
  const bool fits = sample.is_table() && used <= (std::min)(layout.names.size(), sample.width());
  layout.cells = fits ? sample.width() : layout.names.size();
  while (fits && layout.names.size() > (std::max)(used, std::size_t{1})) layout.names.pop_back();

  const bool unnamed = has_header && layout.names.size() > 1 && layout.names[0].empty();
  const auto rownames_count = std::ranges::count(layout.names, "rownames");
  if (unnamed && rownames_count == 0) append_text(layout.names[0], "rownames");
  layout.has_row_names = unnamed || (layout.names[0] == "rownames" && rownames_count == 1);
  for (std::size_t i = 0; i < layout.names.size(); ++i) {
    if (layout.names[i].empty()) append_text(layout.names[i], concat({"V", i + 1}));
  }
}

MLR_COLD inline void check_header(const LayoutSample& sample, std::size_t line,
                                  const CsvOptions& options) {
  if (sample.header().error != nullptr) throw_at_line(line, {sample.header().error});
  if (sample.header().cells.size() > max_csv_columns) {
    throw_at_line(line,
                  {"the header has more than ", max_csv_columns, " columns (max_csv_columns)"});
  }
  if (!options.header_line && sample.header_resembles_data()) {
    throw_at_line(
        line, {"there are numbers where the column names should be; set CsvOptions::header_line "
               "to the line of the names, or to 0 if there is none"});
  }
}

/// UTF-16 and binary files have control bytes, which text in an encoding that extends ASCII lacks.
inline void check_is_text(std::string_view head) {
  if (is_valid_text(head)) return;
  const auto is_control = [](char c) { return static_cast<unsigned char>(c) < '\t'; };
  const std::string_view text(head.begin(), std::ranges::find_if(head, is_control));
  if (text.size() < head.size()) throw_at_line(count_line_ends(text) + 1, {binary_file_message});
}

MLR_COLD MLR_DECL Layout find_layout(const std::string& head, const CsvOptions& options) {
  check_options(options);
  check_is_text(head);
  std::string_view text = head;
  remove_prefix(text, "\xEF\xBB\xBF");
  const std::optional<char> declared_separator = parse_separator_line(text);
  const std::size_t first_line =
      (std::max)(options.header_line.value_or(0), std::size_t{declared_separator ? 2U : 1U});
  for (std::size_t line = 1; line < first_line && !text.empty(); ++line) remove_line(text);
  if (!text.empty() && text.find_first_of("\r\n") >= max_csv_row_bytes) {
    throw_long_row(first_line);
  }

  const std::optional<char> separator = options.separator ? options.separator : declared_separator;
  const LayoutSample sample = separator ? LayoutSample(text, *separator, !options.header_line)
                                        : detect_separator(text, !options.header_line);
  if (sample.empty()) {
    throw_error<DataError>({"there is no header: the text is empty from line ", first_line});
  }
  check_preamble(sample, first_line);
  check_header(sample, first_line + sample.header().line, options);

  const bool has_header = options.header_line != std::size_t{0};
  Layout layout;
  layout.separator = sample.separator();
  name_columns(layout, sample, has_header);
  const char* const data = has_header ? sample.header().end : text.data();
  layout.data_offset = static_cast<std::size_t>(data - head.data());
  layout.data_line = first_line + (has_header ? sample.header().next_line : 0);
  layout.bytes_per_cell = sample.bytes_per_cell();
  return layout;
}

}  // namespace mlr::detail::csv
