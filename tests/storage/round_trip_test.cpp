#include <cstddef>
#include <sstream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <mlr/json.hpp>

#include "support/batches.hpp"
#include "support/files.hpp"

namespace mlr::test {
namespace {

template <class Values>
bool have_same_bits(const Values& a, const Values& b) {
  if (a.size() != b.size()) return false;
  for (Index i = 0; i < a.size(); ++i) {
    const auto x = a.data()[i];
    const auto y = b.data()[i];
    if (is_missing(x) != is_missing(y) || (!is_missing(x) && x != y)) return false;
  }
  return true;
}

template <Scalar T>
void check_round_trip(const BasicLinearFit<T>& fit, const BasicDataFrame<T>& rows) {
  INFO(fit.formula().text());
  const std::string text = to_json(fit);
  const BasicLinearFit<T> loaded = fit_from_json<T>(text, fit.formula());
  CHECK((to_json(loaded) == text));
  CHECK(have_same_bits(loaded.coefficients(), fit.coefficients()));
  CHECK(have_same_bits(loaded.p_values(), fit.p_values()));
  CHECK(have_same_bits(loaded.vcov(), fit.vcov()));
  CHECK(loaded.aic() == fit.aic());
  const auto actual = loaded.predict(rows, {.interval = Interval::prediction});
  const auto expected = fit.predict(rows, {.interval = Interval::prediction});
  CHECK(have_same_bits(actual.fit, expected.fit));
  CHECK(have_same_bits(actual.std_error, expected.std_error));
  CHECK(have_same_bits(actual.upper, expected.upper));
  CHECK((actual.status == expected.status));
  if constexpr (std::same_as<T, double>) {
    CHECK(printed(loaded.summary()) == printed(fit.summary()));
    CHECK(printed(loaded.equation()) == printed(fit.equation()));
    CHECK(printed(loaded.interpret()) == printed(fit.interpret()));
    if (detail::Access::sandwich(fit) != nullptr) return;
    CHECK(printed(anova(loaded)) == printed(anova(fit)));
    CHECK(printed(drop1(loaded)) == printed(drop1(fit)));
  }
}

void check_round_trip(const Formula& formula, const DataFrame& rows,
                      const LmOptions& options = {}) {
  const LinearModel model = lm(formula, rows, options);
  check_round_trip<double>(model, rows.take(model.row_indices()));
}

template <Scalar T>
void check_type_round_trip(T scale) {
  std::vector<T> x;
  std::vector<T> y;
  std::vector<T> id;
  for (int i = 0; i < 420; ++i) {
    x.push_back(scale * static_cast<T>(i * 37 % 101) / 7);
    y.push_back(x.back() / 3 + scale * static_cast<T>(i * i % 13));
    id.push_back(static_cast<T>(i % 140));
  }
  BasicDataFrame<T> rows;
  rows.add("x", x).add("y", y).add("id", id);
  check_round_trip(lm_fit<T>("y ~ x + I(2 * x) + factor(id)", rows), rows);
  check_round_trip(
      lm_fit<T>("y ~ x + ns(id, 3) + I(id > 7)", rows, {.covariance = Covariance::hc3}), rows);
}

}  // namespace

TEST_CASE("a loaded fit is the saved one, bit for bit") {
  const DataFrame rows = make_irregular_rows(300);
  for (const auto& cases : {make_one_pass_cases(), make_multi_pass_cases()}) {
    for (const auto& [formula, options] : cases) check_round_trip(formula, rows, options);
  }
  for (const char* formula :
       {"y ~ 0", "y ~ t + I(t^2)", "y ~ 1", "y ~ log(z) + .",
        "y ~ poly(x, z, degree = 2) + I(x^3) + (x > 0)",
        R"-(y ~ ifelse(x > 0, "up", h) + I(k %in% c(12, 7)) + I(g %in% c("a", "c")))-",
        "y ~ as.numeric(flag) + is.na(z) + pmin(x, z, 1) + round(x, 1) + I(!flag & x < 1)",
        "y ~ ifelse(flag, x > 0, NA) + cut(x, 3, labels = FALSE) + C(g, contr.treatment, 2)",
        "sqrt(abs(y)) ~ factor(x > 0):interaction(h, g) + poly(z, 1) + I(-x %% 2)"}) {
    check_round_trip(formula, rows);
  }
  check_round_trip("y ~ x + g", rows, {.method = Method::qr, .tolerance = 1e-5});
  check_round_trip("y ~ x + g", rows, {.method = Method::normal_equations});
  check_round_trip("y ~ x + I(t == min(t) + 30)", rows, {.covariance = Covariance::hc3});
  check_round_trip("y ~ h", rows,
                   {.contrasts = {{"h", Contrast::custom(Vector<double>{{-0.5, 0.5}}, {"d"})}}});
}

TEST_CASE("an absorbed factor round-trips, also where a column is constant within levels") {
  const DataFrame rows = make_irregular_rows(900);
  check_round_trip("y ~ I((t %% 150)^2) + x + factor(t %% 150) + z", rows, {.weights = "w"});
  check_round_trip("y ~ 0 + factor(t %% 150) + x", rows);
  CHECK(
      detail::Access::solution(fit_from_json(to_json(lm("y ~ factor(t %% 150)", rows)))).absorbed !=
      nullptr);
}

TEST_CASE("every scalar type round-trips, at extreme scales") {
  check_type_round_trip<float>(1e20F);
  check_type_round_trip<double>(1e200);
  check_type_round_trip<double>(1e-200);
  check_type_round_trip<long double>(1e200L);
}

TEST_CASE("saving and loading agrees with lm on Longley and on timestamps") {
  const DataFrame longley = read_csv(project_file("tests/fixtures/longley.csv"));
  for (const auto& [formula, rows] :
       {std::pair("Employed ~ .", longley), std::pair("y ~ t + x", make_irregular_rows(200)),
        std::pair("y ~ t + I(t^2)", make_irregular_rows(200))}) {
    const LinearModel model = lm(formula, rows);
    std::stringstream file;
    save(model, file);
    check_same_fit(load_fit(file), model, rows);
    StreamingLm stream(formula);
    stream = stream_from_json(to_json(stream.add(slice_rows(rows, 0, 9))));
    check_same_fit(stream.add(slice_rows(rows, 9, rows.rows())).fit(), model, rows);
  }
}

TEST_CASE("a stream that is resumed after every batch gives the fit of an uninterrupted one") {
  const DataFrame rows = make_irregular_rows(600);
  std::vector<BatchCase> cases = make_one_pass_cases();
  cases.push_back({"y ~ x + factor(t %% 150)"});
  for (const auto& [formula, options] : cases) {
    INFO(formula);
    StreamingLm uninterrupted(formula, options);
    StreamingLm resumed = uninterrupted;
    for (const std::size_t end : {0U, 2U, 5U, 150U, 450U, 600U}) {
      const DataFrame batch = slice_rows(rows, resumed.rows(), end);
      uninterrupted.add(batch);
      resumed = stream_from_json(to_json(resumed.add(batch)));
    }
    CHECK((to_json(resumed.fit()) == to_json(uninterrupted.fit())));
    check_same_fit(fit_from_json(to_json(resumed.fit())), lm(formula, rows, options), rows);
  }
}

TEST_CASE("a checkpoint opens whichever factor it keeps as indicators") {
  const DataFrame rows = make_irregular_rows(90);
  nlohmann::json document = nlohmann::json::parse(to_json(StreamingLm("y ~ g").add(rows)));
  document.erase("checksum");
  nlohmann::json& products = document["cross_products"];
  const std::size_t size = products["scales"].size();
  products["indicators"] = {{"first", 2}, {"count", size - 2}};
  for (const char* key : {"sums", "sums_low"}) {
    for (std::size_t i = size; i-- > 2;) {
      for (std::size_t j = i; j-- > 2;) products[key].erase(i * (i + 1) / 2 + j);
    }
  }
  check_same_fit(stream_from_json(document.dump()).fit(), lm("y ~ g", rows), rows);
}

TEST_CASE("a loaded fit can be refitted to other rows") {
  const DataFrame rows = make_irregular_rows(200);
  const LinearModel model =
      lm("y ~ poly(x, 2) + g", rows, {.weights = "w", .cluster = "h", .subset = "x > -3"});
  check_same_fit(lm_fit(fit_from_json(to_json(model)), rows), model, rows);
}

TEST_CASE("a user's functions must be supplied again on loading") {
  const DataFrame rows = make_irregular_rows(60);
  const auto bend = [](double x, double z) { return x * x / z; };
  Formula formula("y ~ bend(x, z) + log(z)");
  formula.define("bend", bend).define("unused", bend);
  check_round_trip(formula, rows);
  const std::string fit = to_json(lm(formula, rows));
  const std::string stream = to_json(StreamingLm(formula).add(rows));
  CHECK(stream_from_json(stream, Functions().define("bend", bend)).rows() == 60);
  check_throws<DataError>([&] { fit_from_json(fit); }, {"'bend' of 2 arguments", "supply"});
  check_throws<DataError>([&] { stream_from_json(stream); }, {"'bend'"});
  const auto identity = [](double x) { return x; };
  check_throws<DataError>([&] { fit_from_json(fit, Functions().define("bend", identity)); },
                          {"2 arguments"});
  check_throws<DataError>([&] { stream_from_json(stream, formula.define("log", identity)); },
                          {"built-in 'log'"});
}

TEST_CASE("names with any bytes round-trip") {
  for (const std::string& name : std::vector<std::string>{
           "caf\xC3\xA9", "caf\xE9", "\"}\\\n`", std::string("a\0b", 3), "NaN", "\xED\xA0\x80"}) {
    DataFrame rows;
    rows.add("y", {1.0, 2.0, 4.0, 3.0, 7.0}).add(name, {1.0, 2.0, 3.0, 5.0, 8.0});
    rows.add("g", std::vector<std::string>{name, "", name, "", name});
    check_round_trip("y ~ .", rows);
    CHECK(stream_from_json(to_json(StreamingLm("y ~ .").add(rows))).fit().coefficient_names() ==
          lm("y ~ .", rows).coefficient_names());
  }
}

}  // namespace mlr::test
