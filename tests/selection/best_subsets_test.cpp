#include <cstddef>
#include <string>
#include <vector>

#include <mlr/selection.hpp>

#include "selection/selection_checks.hpp"
#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("best subsets agree with leaps, or with fitting every subset in R") {
  const auto lines = lines_in(file_text(project_file("tests/fixtures/selection_subsets.tsv")));
  CHECK(lines.size() == 12);
  for (const std::string& line : lines) {
    INFO(line);
    const SelectionCase r(line);
    const BestSubsets found =
        best_subsets(r.formula(), r.data(), {.forced = r.forced(), .fit = r.fit()});
    const DataFrame table = found.to_frame();
    check_near(table.numbers("size"), r.numbers(4));
    check_near(table.numbers("rss"), r.numbers(6));
    for (std::size_t i = 0; i < found.rows.size(); ++i) {
      std::string terms;
      for (const std::string& term : found.rows[i].terms)
        terms += (terms.empty() ? "" : "+") + term;
      // Without its margin, an interaction of factors can span just what it does with it.
      if (r.formula().find("f:g") == std::string::npos) CHECK(terms == r.list(5).at(i));
      CHECK(found.fit(found.rows[i]).rss() == Near{r.numbers(6).at(i)});
    }
  }
}

TEST_CASE("the criterion chooses among the sizes") {
  const LinearModel full =
      lm("mpg ~ cyl + disp + hp + drat + wt + qsec + vs + am + gear + carb", mtcars());
  const BestSubsets found = best_subsets(full, {Criterion::bic});
  CHECK(found.best == 3);
  CHECK(found.model.formula().to_string() == "mpg ~ wt + qsec + am");
  CHECK(found.rows[1].cp == Near{11.626992610842});
  CHECK(found.rows[10].cp == Near{11});
  check_contains(printed(found), {"3: mpg ~ wt + qsec + am", "* marks the best by BIC"});
  CHECK(best_subsets(full, {Criterion::adjusted_r_squared}).best == 5);
  CHECK(best_subsets(full, {.max_size = 2}).rows.size() == 3);
}

TEST_CASE("best subsets of aliased, wide and perfect data") {
  const BestSubsets aliased =
      best_subsets("mpg ~ wt + I(2*wt) + hp + drat + I(hp + drat)", mtcars());
  REQUIRE(aliased.rows.size() == 4);
  CHECK(aliased.rows[3].terms.size() == 3);
  CHECK(aliased.rows[3].rss == Near{183.681886705});

  const std::vector<std::string> synthetic = {"x2", "x4"};
  const DataFrame wide = make_two_signal_data(12, 20, 5);
  const BestSubsets few = best_subsets("y ~ .", wide, {.max_size = 3});
  CHECK(few.rows.at(2).terms == synthetic);
  CHECK(is_missing(few.rows[2].cp));
  CHECK(best_subsets("y ~ .", make_two_signal_data(6, 8, 50)).rows.back().size == 4);

  const BasicBestSubsets<float> perfect =
      best_subsets("y ~ .", make_two_signal_data<float>(30, 10, 0));
  CHECK(perfect.rows.back().terms == synthetic);
  CHECK(perfect.best == 2);
}

TEST_CASE("a subset search can be cancelled, and rejects unbounded searches and invalid options") {
  const DataFrame data = make_two_signal_data(80, 65, 500);
  const BestSubsets cancelled =
      best_subsets("y ~ .", data, {.progress = [](const Progress&) { return false; }});
  CHECK(cancelled.stopped_early);
  CHECK(cancelled.model.rank() == 1);
  check_throws<FitError>([&] { best_subsets("y ~ .", data); }, {"65 terms", "max_size"});
  check_throws<FitError>([&] { best_subsets("y ~ x1", data, {Criterion::p_value}); }, {"nested"});
  check_throws<FitError>([&] { best_subsets("y ~ x1", data, {.max_size = 0, .forced = {"x1"}}); },
                         {"max_size is 0"});
}

}  // namespace mlr::test
