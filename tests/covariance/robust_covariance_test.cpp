#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <mlr/lm.hpp>

#include "support/case_data.hpp"
#include "support/model_records.hpp"

namespace mlr::test {
namespace {

const std::vector<ModelRecord>& get_robust_records() {
  static const auto records = read_model_records(project_file("tests/fixtures/robust.txt"));
  return records;
}

std::string describe_robust_record(const ModelRecord& record) {
  std::string label = record.formula;
  for (const char* key : {"weights", "covariance", "clusters"}) {
    label += ", " + detail::join(record.fields.at(key), " ");
  }
  return label;
}

}  // namespace

TEST_CASE("robust covariances agree with sandwich, and reach every test and interval") {
  REQUIRE(get_robust_records().size() > 100);
  for (const ModelRecord& record : get_robust_records()) {
    INFO(describe_robust_record(record));
    const LinearModel model = lm(record.formula, record.data, robust_options(record));
    const auto check = [&](const char* key, const auto& actual, double floor = 0) {
      INFO(std::string(key));
      check_near(actual, record.numbers(key), 1e-8, floor);
    };
    const Matrix<double> vcov = model.vcov(record.fields.at("names"));
    const FTest f = model.f_test();
    check("vcov", vcov.reshaped(), 1e-6);
    check("errors", model.std_errors());
    check("p_values", model.p_values().head(vcov.rows()), 1e-100);
    check("lower", model.confint(0.9).col(0).head(vcov.rows()), 0.01);
    check("f_test", std::vector{f.statistic, static_cast<double>(f.df1), static_cast<double>(f.df2),
                                f.p_value});
    check("prediction_variances", model.predict(record.new_rows, {}).std_error.cwiseAbs2().eval(),
          1e-6);
  }
}

TEST_CASE("robust covariances of many rows are correct, and the same on any number of threads") {
  constexpr std::size_t copies = 60;
  const DataFrame& data = get_robust_records().front().data;
  std::vector<std::size_t> rows(copies * data.rows());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = i % data.rows();
  const DataFrame repeated = data.take(rows);
  for (const ModelRecord& record : get_robust_records()) {
    LmOptions options = robust_options(record);
    if (record.formula != "y ~ x * f" || options.weights.empty()) continue;
    if (options.covariance == Covariance::hc1 || options.covariance == Covariance::hc2) continue;
    if (!options.second_cluster.empty()) continue;  // These make the same passes as the others.
    INFO(describe_robust_record(record));
    const auto compute_vcov = [&](int threads) {
      options.threads = threads;
      return lm(record.formula, repeated, options).vcov();
    };
    const Matrix<double> serial = compute_vcov(1);
    CHECK(compute_vcov(2) == serial);
    CHECK(compute_vcov(7) == serial);
    if (options.covariance != Covariance::hc0) continue;
    // Copies of a row divide HC0 by their number, unless they share its cluster.
    const Matrix<double> of_one_copy = serial * (options.cluster.empty() ? double{copies} : 1);
    check_near(of_one_copy.reshaped(), record.numbers("vcov"), 1e-8);
  }
}

TEST_CASE("clusters stay with their rows when others are dropped") {
  const DataFrame data = frame_of("y,x,id;1,1,p;3,2,p;9,NA,q;2,3,q;5,4,q;4,5,r;7,6,r");
  const LinearModel model = lm("y ~ x", data, {.cluster = "id"});
  check_near(model.std_errors(), {0.5996068, 0.1144108}, 1e-6);
  check_contains(printed(model), {"on 1 and 2 DF", "HC1, clustered by id (3 clusters)"});
}

TEST_CASE("a row of leverage 1 is named, and only the errors that depend on it are NaN") {
  const LinearModel model = lm("y ~ x + g", frame_of("y,x,g;1,1,a;3,2,a;2,3,a;5,4,a;9,5,b"),
                               {.covariance = Covariance::hc3});
  // The first four rows have residuals -0.1, 0.8, -1.3, 0.6 and leverages 0.7, 0.3, 0.3, 0.7.
  const double variance = (0.09 * (0.01 + 0.36) / 0.09) + (0.01 * (0.64 + 1.69) / 0.49);
  CHECK(model.coefficient("x").std_error == Near{std::sqrt(variance)});
  CHECK(is_missing(model.coefficient("gb").std_error));
  check_contains(model.warnings().at(0).message, {"leverage is 1 in row 5,"});
}

TEST_CASE("a negative two-way variance is named, and only its own error is NaN") {
  // sandwich's vcovCL has the diagonal 2.9095105820106, -0.0126777777778.
  const DataFrame data =
      frame_of("y,x,a,b;1,1,1,1;7,2,1,2;3,3,1,3;5,4,2,1;8,5,2,2;4,6,2,3;2,7,3,1;6,8,3,2;9,9,3,3");
  const LinearModel model = lm("y ~ x", data, {.cluster = "a", .second_cluster = "b"});
  CHECK(model.coefficient(0).std_error == Near{std::sqrt(2.9095105820106)});
  CHECK(model.vcov()(1, 1) == Near{-0.0126777777778});
  CHECK(is_missing(model.coefficient("x").std_error));
  REQUIRE(model.warnings().size() == 1);
  CHECK(model.warnings()[0].kind == WarningKind::negative_variance);
  check_contains(model.warnings()[0].message, {"negative variance", "for 'x';"});
  check_contains(printed(model), {"negative variance"});
  CHECK(lm("y ~ x", data, {.cluster = "a"}).warnings().empty());
}

}  // namespace mlr::test
