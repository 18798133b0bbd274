#include <algorithm>
#include <cstddef>
#include <numeric>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <mlr/lm.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"

namespace mlr::test {
namespace {

/// A seeded frame and the terms of a hierarchical model of it.
struct RandomModel {
  std::mt19937 random;
  DataFrame data;
  std::vector<std::string> terms = {"x", "z", "f", "g"};

  explicit RandomModel(unsigned seed) : random(seed) {
    const std::size_t rows = 30 + random() % 40;
    const auto draw = [&](unsigned values, double step) {
      std::vector<double> column(rows);
      for (double& value : column) value = static_cast<double>(random() % values) * step;
      return column;
    };
    data.add("y", draw(1000, 0.125)).add("x", draw(1000, 0.25)).add("z", draw(1000, 1));
    data.add("w", draw(5, 0.5));
    for (const auto& [name, levels] : {std::pair{"f", 4U}, std::pair{"g", 3U}}) {
      std::vector<std::string> labels(rows);
      for (std::string& label : labels) label = std::to_string(random() % levels) + "th";
      data.add(name, labels);
    }
    for (const char* term : {"x:z", "x:f", "z:g", "f:g"}) {
      if (random() % 2 == 0) terms.emplace_back(term);
    }
  }

  std::string formula() const { return "y ~ " + detail::join(terms, " + "); }
};

constexpr unsigned random_model_count = 20;

}  // namespace

TEST_CASE("the order of rows and terms, and the contrasts, do not change the fitted values") {
  for (unsigned seed = 0; seed < random_model_count; ++seed) {
    RandomModel drawn(seed);
    INFO("seed ", seed, ": ", drawn.formula());
    const Vector<double> fitted = lm(drawn.formula(), drawn.data).fitted();
    std::vector<std::size_t> order(drawn.data.rows());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::shuffle(order.begin(), order.end(), drawn.random);
    CHECK(lm(drawn.formula(), drawn.data.take(order)).fitted().isApprox(fitted(order), 1e-11));
    std::shuffle(drawn.terms.begin(), drawn.terms.end(), drawn.random);
    CHECK(lm(drawn.formula(), drawn.data).fitted().isApprox(fitted, 1e-11));
    for (const Contrast& contrast : {Contrast::treatment("1th"), Contrast::sum(),
                                     Contrast::helmert(), Contrast::polynomial()}) {
      const LmOptions options{.contrasts = {{"f", contrast}, {"g", contrast}}};
      CHECK(lm(drawn.formula(), drawn.data, options).fitted().isApprox(fitted, 1e-11));
    }
  }
}

TEST_CASE("rescaling or shifting a column does not change a hierarchical model's fitted values") {
  for (unsigned seed = 0; seed < random_model_count; ++seed) {
    const RandomModel drawn(seed);
    INFO("seed ", seed, ": ", drawn.formula());
    const Vector<double> fitted = lm(drawn.formula(), drawn.data).fitted();
    for (const auto& [scale, shift] :
         {std::pair{1e-100, 0.0}, {-3e100, 0.0}, {1.0, 1e9}, {7.0, -50.0}}) {
      DataFrame changed = drawn.data;
      changed.set("x", Vector<double>(drawn.data.numbers("x").array() * scale + shift));
      CHECK(lm(drawn.formula(), changed).fitted().isApprox(fitted, 1e-9));
    }
  }
}

TEST_CASE("a zero weight equals an absent row, under every covariance") {
  for (unsigned seed = 0; seed < random_model_count; ++seed) {
    const RandomModel drawn(seed);
    const std::string formula = drawn.formula() + " + scale(z^2)";
    INFO("seed ", seed, ": ", formula);
    const DataFrame present = drawn.data.filter(drawn.data.numbers("w").array() > 0);
    const LmOptions options{.weights = "w",
                            .covariance = static_cast<Covariance>(seed % 6),
                            .cluster = seed % 6 < 5 && seed % 4 == 1 ? "f" : ""};
    const LinearModel with = lm(formula, drawn.data, options);
    const LinearModel without = lm(formula, present, options);
    const auto values = [](const Vector<double>& v) { return std::vector(v.begin(), v.end()); };
    check_near(with.fitted(), values(without.fitted()));
    check_near(with.coefficients(), values(without.coefficients()));
    check_near(with.std_errors(), values(without.std_errors()));
    CHECK(with.aic() == Near{without.aic()});
  }
}

TEST_CASE("a folded equation gives the predictions of its levels") {
  for (unsigned seed = 0; seed < random_model_count; ++seed) {
    const RandomModel drawn(seed);
    INFO("seed ", seed, ": ", drawn.formula());
    const LinearModel m =
        lm(drawn.formula(), drawn.data, {.contrasts = {{"f", Contrast::helmert()}}});
    const Equation equation = m.equation({{"f", std::string(drawn.data["f"].label(0))},
                                          {"g", std::string(drawn.data["g"].label(0))}});
    double value = equation.intercept.value_or(na);
    for (const EquationTerm& term : equation.terms) {
      double product = term.coefficient;
      for (const std::string& column : term.columns) product *= drawn.data.numbers(column)[0];
      value += product;
    }
    CHECK(value == Near{m.fitted()[0], 1e-9, 1});
  }
}

TEST_CASE("a response far from 1 in scale has the same tests") {
  for (const char* formula : {"I(y * 1e-200) ~ x", "I(y * 1e200) ~ x"}) {
    CHECK(lm(formula, frame_a()).coefficient("x").p_value == Near{0.01724548, 1e-6});
    CHECK(lm(formula, frame_a(), {.covariance = Covariance::hc3})
              .p_values()
              .isApprox(lm("y ~ x", frame_a(), {.covariance = Covariance::hc3}).p_values(), 1e-12));
  }
}

}  // namespace mlr::test
