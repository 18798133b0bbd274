#include <mlr/report/markup/document.hpp>

#include "support/checks.hpp"

namespace mlr::test {
namespace {

struct UserResult {};

std::string to_string(const UserResult& /*result*/, Format format) { return escape("a<b", format); }

}  // namespace

TEST_CASE("a user-defined type with its own to_string can be written to a stream") {
  CHECK(printed(UserResult{}) == "a<b");
}

TEST_CASE("users' text stays text in each format") {
  CHECK(escape("a\nb\x1b[0m", Format::text) == "a\\nb\\033[0m");
  CHECK(escape("<b a=\"1\">&'", Format::html) == "&lt;b a=&quot;1&quot;&gt;&amp;&#39;");
  CHECK(escape("a|*b*[c](d)<i>`", Format::markdown) == "a\\|\\*b\\*\\[c\\](d)&lt;i\\>\\`");
  CHECK(escape("[\\x{5%}_--", Format::latex) == "{[}\\textbackslash{}x\\{5\\%\\}\\_-{}-");
}

TEST_CASE("a table is rendered in each format") {
  const TextTable table{{"a_1", "é"}, {{"p<", {" 1.5", "10.0"}}}, "R&D"};
  CHECK(render(table) == "      p<\na_1  1.5\né   10.0\n---\nR&D\n");
  CHECK(render(table, Format::markdown) ==
        "|  | p&lt; |\n|:--|--:|\n| a\\_1 | 1.5 |\n| é | 10.0 |\n\nR&amp;D\n");
  CHECK(render(table, Format::latex) ==
        "\\begin{tabular}{lr}\n\\hline\n & p\\textless{} \\\\\n\\hline\n"
        "a\\_1 & 1.5 \\\\\né & 10.0 \\\\\n\\hline\n\\end{tabular}\n\nR\\&D\n");
  CHECK(render(table, Format::html) ==
        "<table>\n<thead>\n<tr><td></td><th scope=\"col\">p&lt;</th></tr>\n</thead>\n<tbody>\n"
        "<tr><th scope=\"row\">a_1</th><td>1.5</td></tr>\n"
        "<tr><th scope=\"row\">é</th><td>10.0</td></tr>\n</tbody>\n</table>\n<p>R&amp;D</p>\n");
}

TEST_CASE("a ragged table is rejected") {
  check_throws<DataError>([] { render(TextTable{{"a", "b"}, {{"x", {"1"}}}}); }, {"'x'", "2 rows"});
}

TEST_CASE("a line of Markdown does not turn into a list or a block of code") {
  const auto line = [](const char* text) {
    return detail::format_paragraph(text, Format::markdown);
  };
  CHECK(line("- wt = 3") == "\n\\- wt = 3\n");
  CHECK(line("  + x") == "\n  \\+ x\n");
  CHECK(line("12. x") == "\n12\\. x\n");
  CHECK(line("1)") == "\n1\\)\n");
  CHECK(line("     x") == "\nx\n");
  CHECK(line("0.5 wt - hp = 0") == "\n0.5 wt - hp = 0\n");
  CHECK(line("12") == "\n12\n");
}

}  // namespace mlr::test
