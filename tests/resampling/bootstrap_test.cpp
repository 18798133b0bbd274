#include <cmath>
#include <vector>

#include <mlr/report/results/refit_text.hpp>
#include <mlr/resampling/bootstrap.hpp>

#include "online/window_data.hpp"
#include "support/case_data.hpp"

namespace mlr::test {
namespace {

/// The standard deviation of 4000 replicates is within about 1.1% of its limit.
void check_limit(const LinearModel& model, Resampling scheme, const Eigen::VectorXd& limit) {
  const Bootstrap result = bootstrap(model, {.scheme = scheme, .replicates = 4000});
  check_near(result.std_errors(), {limit.begin(), limit.end()}, 0.04);
}

}  // namespace

TEST_CASE("a case replicate is the refit of the rows that were drawn") {
  const DataFrame data = make_noisy_series(200);
  const LinearModel model = lm("y ~ poly(x, 2) + t + h", data, {.weights = "w"});
  const Bootstrap result = bootstrap(model, {.replicates = 3, .seed = 9});
  detail::RandomStream random(9, 2);
  std::vector<std::size_t> rows(200);
  for (std::size_t& row : rows) row = random.draw_index(200);
  const Eigen::VectorXd expected = model.refit(data.take(rows)).coefficients();
  check_near(Eigen::VectorXd(result.replicates.row(2)), {expected.begin(), expected.end()});
}

TEST_CASE("bootstrap errors tend to their known limits") {
  const DataFrame data = make_noisy_series(40);
  const char* const formula = "y ~ t + x + I(2 * x) + g";
  const LinearModel model = lm(formula, data, {.weights = "w"});
  check_limit(model, Resampling::residuals, model.std_errors());
  check_limit(model, Resampling::wild,
              lm(formula, data, {.weights = "w", .covariance = Covariance::hc0}).std_errors());
  const LinearModel clustered = lm("y ~ x", data, {.covariance = Covariance::hc0, .cluster = "g"});
  check_limit(clustered, Resampling::wild, clustered.std_errors() * std::sqrt(2.0 / 3));
}

TEST_CASE("resampled cases and clusters have the exact distribution of a mean") {
  // The mean of n draws from n values has their mean square deviation over n.
  check_limit(lm("y ~ 1", frame_a()), Resampling::cases,
              Eigen::VectorXd::Constant(1, std::sqrt(35.0 / 9 / 6)));
  const LinearModel pairs = lm("y ~ 1", frame_of("y,g;0,a;2,a;4,b;6,b"), {.cluster = "g"});
  const Bootstrap result = bootstrap(pairs, {.replicates = 400});
  CHECK(result.std_errors()[0] == Near{std::sqrt(2.0), 0.1});
  check_near(Eigen::VectorXd(result.confint(0.9).row(0)), {1, 5});
  check_near(Eigen::VectorXd(result.confint(0.2).row(0)), {3, 3});
  check_contains(printed(result), {"(Intercept)", "std_error", "400"});
}

TEST_CASE("a replicate without a level leaves what depends on it NaN") {
  const LinearModel model = lm("y ~ g", frame_of("y,g;1,a;1,a;3,b;3,b;7,c;7,c"));
  const Bootstrap result = bootstrap(model, {.replicates = 300});
  for (const Index count : result.valid_replicates()) CHECK((count > 200 && count < 300));
  check_near(result.std_errors(), {0, 0, 0}, 1e-12, 1);
  check_near(Eigen::VectorXd(result.confint().col(0)), {1, 2, 6});
}

TEST_CASE("replicates depend on the seed alone") {
  const LinearModel model = lm("y ~ x + g", make_noisy_series(300));
  for (const Resampling scheme : {Resampling::cases, Resampling::residuals, Resampling::wild}) {
    const Bootstrap one = bootstrap(model, {.scheme = scheme, .replicates = 301, .threads = 1});
    const Bootstrap two = bootstrap(model, {.scheme = scheme, .replicates = 400, .threads = 2});
    CHECK((one.replicates == two.replicates.topRows(301)));
    CHECK(bootstrap(model, {scheme, 2, 5}).replicates(0, 1) != one.replicates(0, 1));
  }
  // The published first output of SplitMix64 from a state of zero.
  CHECK(detail::RandomStream(0, 0).draw_bits() == 0xe220a8397b1dcdaf);
}

TEST_CASE("bootstrap errors follow the scale of the data") {
  const Bootstrap plain = bootstrap(lm("y ~ x", frame_a()), {Resampling::wild, 20});
  const Bootstrap huge = bootstrap(lm("I(y * 1e200) ~ x", frame_a()), {Resampling::wild, 20});
  CHECK(huge.std_errors()[1] == Near{plain.std_errors()[1] * 1e200});
}

TEST_CASE("bootstrap refuses schemes that do not suit the model") {
  const auto make_call = [](const LmOptions& fit, const BootstrapOptions& options) {
    return [&] { bootstrap(lm("y ~ x", frame_a(), fit), options); };
  };
  check_throws<FitError>(make_call({}, {.replicates = 1}), {"at least 2"});
  check_throws<FitError>(make_call({}, {.replicates = 1'000'000'000'000}), {"max_result_cells"});
  check_throws<FitError>(make_call({.covariance = Covariance::newey_west}, {}), {"Newey-West"});
  check_throws<FitError>(make_call({.cluster = "g"}, {Resampling::residuals}),
                         {"Resampling::wild"});
  check_throws<FitError>([] { bootstrap(lm("y ~ x * g", frame_a())); }, {"degrees of freedom"});
  check_throws<FitError>([] { Bootstrap().confint(95); }, {"level is 95"});
}

}  // namespace mlr::test
