#pragma once

#include <string>
#include <string_view>

#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/report/html_report.hpp>
#include <mlr/report/markup/escape.hpp>
#include <mlr/report/markup/xml_text.hpp>

namespace mlr::detail {

inline constexpr std::string_view page_style = R"(
body { max-width: 940px; margin: 2.5rem auto; padding: 0 1rem; background: #fff; color: #222;
       font: 15px/1.5 Helvetica, Arial, sans-serif; overflow-wrap: break-word; }
h1 { font-size: 1.6rem; line-height: 1.25; margin: 0; }
h2 { font-size: 1.15rem; margin: 2.2rem 0 0.8rem; padding-bottom: 0.25rem;
     border-bottom: 2px solid #0072b2; break-after: avoid; }
p { margin: 0.45rem 0; }
section { overflow-x: auto; }
table { border-collapse: collapse; margin: 0.8rem 0; font-variant-numeric: tabular-nums; }
th, td { padding: 0.25rem 0.7rem; text-align: right; white-space: nowrap; }
thead { border-bottom: 1px solid #9aa0a6; }
tbody th { text-align: left; font-weight: normal; white-space: normal; }
tbody tr:nth-child(even) { background: #f4f6f8; }
section > svg { max-width: 100%; height: auto; vertical-align: top; break-inside: avoid; }
)";

MLR_DECL std::string try_html(FunctionRef<std::string()> make_html) {
  try {
    return make_html();
  } catch (const Error& error) {
    return format_paragraph(concat({"Not available: ", error.what(), "."}), Format::html);
  }
}

MLR_DECL std::string format_html_page(std::string_view title, const std::string& body) {
  constexpr std::string_view start =
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n<title>";
  const std::string escaped = escape(title, Format::html);
  return replace_invalid_utf8(
      concat({start, escaped, "</title>\n<style>", page_style, "</style>\n</head>\n<body>\n<h1>",
              escaped, "</h1>\n", body, "</body>\n</html>\n"}));
}

}  // namespace mlr::detail
