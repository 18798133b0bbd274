#include <cstddef>
#include <utility>

#include <mlr/covariance/robust_covariance.hpp>
#include <mlr/lm.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"

namespace mlr::test {

// With z as the instrument for x, the fit is y = 2 x and the residuals are 1, -1, -2, 2. The
// whitened instruments are (1, z) / 2.
TEST_CASE("an estimator other than least squares gets a sandwich from its residuals and bread") {
  const LinearModel model =
      lm("y ~ z + x", frame_of("y,z,x,g;1,-1,0,a;3,-1,2,b;4,1,3,a;12,1,5,b"), {.cluster = "g"});
  const auto& rows = detail::Access::design_rows(model);
  constexpr std::size_t raw_size = 4;  // The constant, z, x and y.
  detail::Scaling<double> scaling;
  scaling.set_identity(raw_size);
  detail::LinearForm<double> residuals;
  residuals.factors.assign_zeros(raw_size);
  residuals.factors.set(2, -2.0);
  residuals.factors.set(3, 1.0);
  detail::NumberArray<double> whitening;
  whitening.assign_zeros(2 * raw_size);
  whitening.set(0, 0.5);
  whitening.set(raw_size + 1, 0.5);
  const SolverOptions options{.instruction_set = InstructionSet::portable};
  const detail::ScoreFunction<double> scores(
      std::move(residuals), {std::move(whitening), 2, scaling, options.instruction_set}, raw_size,
      scaling, options);

  const auto compute_meat = [&](const char* cluster) {
    return detail::compute_sandwich<double>(
               rows, rows, scores,
               {.type = Covariance::hc0, .cluster = cluster, .row_count = 4, .residual_df = 2})
        .meat;
  };
  check_near(compute_meat("").reshaped(), {2.5, 1.5, 1.5, 2.5});
  // The clusters' scores are -(1, 3) / 2 and (1, 3) / 2, and G / (G - 1) is 2.
  check_near(compute_meat("g").reshaped(), {1, 3, 3, 9});
}

}  // namespace mlr::test
