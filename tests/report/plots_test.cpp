#include <algorithm>
#include <cmath>
#include <cstddef>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/plot.hpp>
#include <mlr/report/markup/xml_text.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"

namespace mlr::test {
namespace {

/// What lies between `before` and the next '<', each time that it occurs.
std::vector<std::string> find_texts_after(const std::string& markup, std::string_view before) {
  std::vector<std::string> texts;
  for (std::size_t at = markup.find(before); at != std::string::npos;
       at = markup.find(before, at)) {
    at += before.size();
    texts.push_back(markup.substr(at, markup.find('<', at) - at));
  }
  return texts;
}

std::string get_point_labels(const std::string& svg) {
  return detail::join(find_texts_after(svg, "paint-order=\"stroke\">"), ", ");
}

bool has_balanced_tags(const std::string& markup) {
  std::vector<std::string> open;
  for (const std::string& rest : find_texts_after(markup, "<")) {
    const std::string name = rest.substr(0, rest.find_first_of(" >"));
    if (name.starts_with('/')) {
      if (open.empty() || '/' + open.back() != name) return false;
      open.pop_back();
    } else if (!name.starts_with('!') && rest[rest.find('>') - 1] != '/') {
      open.push_back(name);
    }
  }
  return open.empty();
}

void check_valid_markup(const std::string& markup) {
  CHECK(has_balanced_tags(markup));
  CHECK(detail::replace_invalid_utf8(markup) == markup);
  CHECK(std::ranges::none_of(markup, [](unsigned char c) { return c < ' ' && c != '\n'; }));
  for (const char* const word : {"<script", "href", "src=", "url("}) {
    CHECK_MESSAGE(markup.find(word) == std::string::npos, word);
  }
}

template <Scalar T>
void check_every_plot(const BasicLinearModel<T>& m) {
  std::vector<std::string> plots = {diagnostic_plots(m), residual_histogram(m),
                                    residual_order_plot(m), coefficient_plot(m),
                                    added_variable_plot(m, m.coefficient_names().front())};
  for (const std::string& name : m.spec().input_names()) {
    plots.push_back(residual_predictor_plot(m, name));
    plots.push_back(fit_plot(m, name));
  }
  for (const std::string& svg : plots) check_valid_markup(svg);
  plots.push_back(text_residual_plot(m));
  for (const std::string& text : plots) {
    // The last is what a NaN becomes when it is rounded to an integer.
    for (const char* const word : {"nan", "NaN", "NA", "inf", "Inf", "92233720368"}) {
      CHECK_MESSAGE(text.find(word) == std::string::npos, word);
    }
  }
}

}  // namespace

TEST_CASE("the four panels name the rows that R names") {
  const LinearModel m = lm("mpg ~ wt + hp", mtcars());
  CHECK(get_point_labels(residual_plot(m)) == "Toyota Corolla, Fiat 128, Chrysler Imperial");
  CHECK(get_point_labels(qq_plot(m)) == "Toyota Corolla, Chrysler Imperial, Fiat 128");
  CHECK(get_point_labels(scale_location_plot(m, {.labelled = 1})) == "Toyota Corolla");
  CHECK(get_point_labels(leverage_plot(m)) ==
        "Chrysler Imperial, Maserati Bora, Toyota Corolla, 0.5, 0.5, 1");
  check_contains(diagnostic_plots(m), {">mpg ~ wt + hp<", "Residuals vs fitted", "Normal Q-Q",
                                       "Scale-location", "Residuals vs leverage"});

  const LinearModel weighted = lm("mpg ~ wt", mtcars(), {.weights = "hp"});
  CHECK(get_point_labels(residual_plot(weighted, {.labelled = 1})) == "Fiat 128");
  CHECK(get_point_labels(qq_plot(weighted, {.labelled = 1})) == "Chrysler Imperial");
}

TEST_CASE("labels keep the frame's row numbers when rows are dropped") {
  const LinearModel m = lm("y ~ x", frame_of("y,x;NA,0;1,1;2,2;30,3;4,4;5,5"));
  CHECK(get_point_labels(residual_order_plot(m, {.labelled = 1})) == "4");
  check_contains(text_residual_plot(m), {"Row 4: residual 21.6 at 8.4\n"});
}

TEST_CASE("a balanced design is drawn against its levels, and leverage 1 is noted") {
  const DataFrame data = frame_of("y,a,b;1,p,u;3,p,v;2,q,u;6,q,v;2,p,u;5,p,v;1,q,u;9,q,v");
  check_contains(leverage_plot(lm("y ~ a + b", data)),
                 {"Residuals vs factor levels", ">p:u<", ">q:v<", ">a:b<"});
  check_contains(qq_plot(lm("y ~ x + g", frame_a().head(5))), {"Not shown: row 5, of leverage 1"});
}

TEST_CASE("an added variable is the residual on the other columns, as in R") {
  const LinearModel m = lm("mpg ~ wt + hp + factor(cyl)", mtcars(), {.weights = "qsec"});
  check_near(detail::residualize_column(m, 1).head(3),
             {-0.51166233420579, -0.25666233420580, -0.00499625296553}, 1e-9);
}

TEST_CASE("the fitted line and its bands are R's predictions") {
  using detail::plot::ModelSlice;
  const LinearModel m = lm("mpg ~ wt * factor(cyl) + log(hp)", mtcars());
  const detail::plot::FitData slice = ModelSlice<double>(m, "wt", {}).evaluate_slice();
  CHECK(slice.groups.levels == std::vector<std::string>{"4", "6", "8"});
  const detail::plot::FitPoint& last = slice.points.back();
  check_near(std::vector{last.x, last.fit, last.mean.low, last.mean.high},
             {5.424, 14.6108785305, 11.299311092, 17.922445969});
  CHECK(slice.y.values[0] == Near{20.4571654371});
  check_contains(fit_plot(m, "wt"), {"at hp = 123", "mpg, adjusted"});
  check_contains(fit_plot(m, "wt", {.by = "", .level = 0.9}),
                 {"90% mean and prediction bands", "cyl = 8"});
}

TEST_CASE("the selection path lists its steps") {
  check_contains(selection_plot(step("mpg ~ .", mtcars())),
                 {"Backward selection by AIC", "Chosen: mpg ~ wt + qsec + am", " cyl<", " hp<"});
  CHECK(get_point_labels(selection_plot(step("mpg ~ wt + hp + qsec", mtcars(),
                                             {.criterion = Criterion::p_value}))) == "p = 0.255");
}

TEST_CASE("degenerate fits and extreme scales give valid images") {
  for (const char* const formula :
       {"y ~ 1", "I(2 * x) ~ x", "y ~ g * x", "I(0 * y) ~ x", "y ~ 0 + g", "y ~ x + I(2 * x)",
        "I(y * 1e-200) ~ I(x * 1e100)", "I(y + 1.7e12) ~ x + offset(z)"}) {
    CAPTURE(formula);
    check_every_plot(lm(formula, frame_a()));
  }
  check_every_plot(lm("y ~ x", frame_a().head(1)));
  check_every_plot(lm("y ~ x + g", frame_a(), {.weights = "z", .covariance = Covariance::hc1}));
  check_contains(qq_plot(lm("I(2 * x) ~ x", frame_a())), {"the fit is exact"});
  check_valid_markup(diagnostic_plots(lm("y ~ 0", frame_a())));
}

TEST_CASE("float and long double models are drawn") {
  const auto draw = []<Scalar T>(T) {
    BasicDataFrame<T> data;
    data.add("y", {1, 3, 2, 9, 4}).add("x", {1, 2, 3, 4, 5});
    const BasicLinearModel<T> m = lm("y ~ x", data);
    CHECK(get_point_labels(qq_plot(m, {.labelled = 1})) == "4");
    check_every_plot(m);
  };
  draw(0.0F);
  draw(0.0L);
}

TEST_CASE("names stay text") {
  const std::string name = "<script>&\"\x01\xFF";
  DataFrame data = frame_a().select({"y", "x"});
  data.add(name, {"</svg>", "</svg>", "\xC3", "\xC3", "]]>", "]]>"});
  data.add("row", {"<a>", "<b>", "<c>", "<d>", "<e>", "<f>\n"}).set_row_names("row");
  const LinearModel m = lm("y ~ .", data);
  check_every_plot(m);
  check_contains(fit_plot(m, name), {"&lt;script&gt;&amp;&quot;\\001\xEF\xBF\xBD", "&lt;/svg&gt;"});
  check_valid_markup(selection_plot(step(m), {.title = name}));
  check_valid_markup(html_report(m, {.title = name}));
}

TEST_CASE("many rows give a small image that still shows an outlier") {
  std::mt19937_64 random(1);
  std::vector<double> x(100'000);
  std::vector<double> y = x;
  for (double& value : x) value = static_cast<double>(random() % 100'000);
  for (double& value : y) value = static_cast<double>(random() % 100'000);
  y[54'320] = 115'000;
  DataFrame data;
  const std::string svg = diagnostic_plots(lm("y ~ x", data.add("x", x).add("y", y)));
  CHECK(svg.size() < 600'000);  // Uniform values fill every cell, so more rows add nothing.
  CHECK(get_point_labels(svg).starts_with("54321, "));
}

TEST_CASE("the terminal plot keeps to its size") {
  const std::string text = text_residual_plot(lm("y ~ x", frame_of("y,x;1,0;-1,0;12,1;8,1;10,1")),
                                              {.width = 41, .height = 5, .labelled = 0});
  CHECK(text ==
        "Residuals\n"
        " 2 +                                    o\n"
        "   |o\n"
        " 0 +------------------------------------o\n"
        "   |o\n"
        "-2 +                                    o\n"
        "   ++-----------------+-----------------+\n"
        "    0                 5                10\n"
        "                Fitted values\n"
        "Rows: o one, * several, # 5 or more\n");
}

TEST_CASE("the report has every section, even for a degenerate fit") {
  const std::string html = html_report(lm("mpg ~ wt + factor(cyl)", mtcars()));
  check_valid_markup(html);
  check_contains(html, {"<!DOCTYPE html>", "<h2>Equation", "<h2>Coefficients", "<h2>Interpretation",
                        "<h2>Analysis of variance", "<h2>Conditions", "Normal Q-Q", "mpg by wt"});
  for (const char* const formula : {"y ~ 0", "y ~ 1", "y ~ g * x", "I(2 * x) ~ x"}) {
    CAPTURE(formula);
    check_valid_markup(html_report(lm(formula, frame_a())));
  }
}

TEST_CASE("impossible plots are rejected with the reason") {
  const LinearModel m = lm("mpg ~ wt + I(2 * wt) + factor(hp)", mtcars());
  check_throws<FitError>([&] { fit_plot(m, "wtt"); }, {"no predictor 'wtt'", "did you mean 'wt'"});
  check_throws<FitError>([&] { residual_predictor_plot(m, "mpg"); }, {"no predictor 'mpg'"});
  check_throws<FitError>([&] { fit_plot(m, "wt", {.by = "hp"}); }, {"'hp'", "at most 8 levels"});
  check_throws<FitError>([&] { added_variable_plot(m, "I(2 * wt)"); }, {"aliased"});
  check_throws<FitError>([&] { diagnostic_plots(m, {.width = 300}); }, {"width is 300", "560"});
  check_throws<FitError>([&] { qq_plot(m, {.labelled = 101}); }, {"max_labelled_rows"});
  check_throws<FitError>([&] { text_residual_plot(m, {.height = -1}); }, {"height is -1"});
  check_throws<FitError>([&] { coefficient_plot(lm("y ~ 0", frame_a())); }, {"no coefficient"});
  std::vector<std::string> names(max_plotted_coefficients + 1, "wt");
  check_throws<FitError>([&] { coefficient_plot(m, {.coefficients = names}); },
                         {"count 401", "max_plotted_coefficients (400)"});
}

}  // namespace mlr::test
