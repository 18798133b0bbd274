#include <cmath>
#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/report/canvas/panel.hpp>
#include <mlr/report/plot/lowess.hpp>
#include <mlr/report/plot/model_series.hpp>
#include <mlr/report/plot/normal_scores.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"

namespace mlr::test {

namespace plot = detail::plot;

TEST_CASE("ticks are round and short at any scale") {
  const auto labels = [](double low, double high, double count = 4) {
    const plot::Ticks ticks = plot::make_round_ticks({low, high}, count);
    return detail::join(ticks.labels, " ") + ticks.offset;
  };
  CHECK(labels(-3.9, 5.9) == "-2 0 2 4");
  CHECK(labels(0.09, 0.31) == "0.10 0.15 0.20 0.25 0.30");
  CHECK(labels(-1, 81000) == "0 20000 40000 60000 80000");
  CHECK(labels(-4.1e-200, 4.1e-200) == "-4e-200 -2e-200 0 2e-200 4e-200");
  CHECK(labels(-1.7e308, 1.7e308) == "-1e308 0 1e308");
  CHECK(labels(1.699e9, 1.731e9, 3) == "1.70e9 1.71e9 1.72e9 1.73e9");
  CHECK(labels(1700000000.5, 1700000004.5) == "1 2 3 4 - 1700000000");
  CHECK(labels(-1700000004.5, -1700000000.5) == "-4 -3 -2 -1 + 1700000000");
  CHECK(plot::make_round_ticks({0.9, 2.1}, 8, /*whole_numbers=*/true).values ==
        std::vector{1.0, 2.0});
}

TEST_CASE("a constant, an empty and a huge range all get a finite span") {
  CHECK(plot::Range{20, 20}.pad(0.06).low == 18);
  CHECK(plot::Range{0, 0}.pad(0.06).high == 1);
  CHECK(plot::Range{}.extend(na).pad(0.06).low == -1);
  const plot::Scale scale{plot::Range{-1.79e308, 1.79e308}.pad(0.06), 0, 100};
  CHECK(scale(0) == Near{50});
}

TEST_CASE("long names are elided in the middle, at whole characters") {
  CHECK(plot::elide_text("weight", {}, 100) == "weight");
  std::string name = "start";
  for (int i = 0; i < 200; ++i) name += "\xC3\xA9";
  const std::string shown = plot::elide_text(name + "end", {}, 150);
  CHECK(shown.starts_with("start"));
  CHECK(shown.ends_with("end"));
  CHECK(detail::replace_invalid_utf8(shown) == shown);
  CHECK(plot::estimate_text_width(shown, {}) <= 150);
}

TEST_CASE("bytes that XML forbids are replaced") {
  CHECK(detail::replace_invalid_utf8("a\xFF\xC3\xA9\xEF\xBF\xBF\xC3") ==
        "a\xEF\xBF\xBD\xC3\xA9\xEF\xBF\xBD\xEF\xBF\xBD");
}

TEST_CASE("labels stay inside the panel and apart, or are omitted") {
  const plot::Box area{50, 50, 300, 200};
  plot::LabelLayout layout(area);
  std::mt19937_64 random(1);
  std::vector<plot::Box> placed;
  for (int i = 0; i < 60; ++i) {
    const detail::plot::Point anchor{350 - static_cast<double>(random() % 120),
                                     50 + static_cast<double>(random() % 80)};
    const auto box = layout.reserve_box(anchor, 70, 15);
    if (!box) continue;
    CHECK(area.contains(*box));
    for (const plot::Box& other : placed) CHECK_FALSE(box->overlaps(other));
    placed.push_back(*box);
  }
  CHECK(placed.size() > 10);
  CHECK(placed.size() < 60);
}

TEST_CASE("binning keeps the position of an isolated point") {
  plot::BinnedPoints bins({0, 0, 300, 200});
  for (int i = 0; i < 1000; ++i) bins.add({10, 10}, 0);
  bins.add({250.3, 180.7}, 0);
  check_contains(bins.to_svg(/*grouped=*/false), {"\"M250.3 180.7h0\"", "\"M10 10h0\""});
}

TEST_CASE("the smoother is R's lowess, at any scale and with ties") {
  const plot::Values mpg = mtcars()["mpg"].values();
  for (const double scale : {1.0, 1e-200}) {
    const std::vector<double> wt = plot::to_doubles<double>(mtcars().numbers("wt") * scale);
    const std::vector<detail::plot::Point> curve = detail::plot::lowess(wt, mpg);
    check_near(
        std::vector{curve[0].y, curve[7].y, curve[15].y, curve[17].y, curve[24].y, curve[31].y},
        {31.5070926760, 23.4737893917, 19.1774349585, 17.8565481115, 16.2438552914, 11.4782852549},
        1e-7);
  }
  const std::vector<detail::plot::Point> tied = detail::plot::lowess(mtcars()["cyl"].values(), mpg);
  check_near(std::vector{tied[0].y, tied[12].y, tied[31].y},
             {25.6787924125, 19.7535415509, 15.2461136455}, 1e-7);
}

TEST_CASE("a sampled smoother does not alias a periodic pattern in the rows") {
  std::vector<double> x(2 * detail::plot::max_smoothed_points);
  std::vector<double> y = x;
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] = static_cast<double>(i);
    y[i] = i % 2 == 0 ? 1 : -1;
  }
  const std::vector<detail::plot::Point> curve = detail::plot::lowess(x, y);
  CHECK(std::abs(curve[curve.size() / 2].y) < 0.1);
}

TEST_CASE("normal scores are those of R's qqnorm") {
  CHECK(plot::normal_score(0, 10) == Near{-1.5466352714});
  CHECK(plot::normal_score(0, 32) == Near{-2.15387469406});
}

}  // namespace mlr::test
