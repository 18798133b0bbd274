// The calls of <mlr/lm.hpp> for hypothesis tests and effects.

#include <cstddef>
#include <ostream>
#include <vector>

#include <mlr/lm.hpp>

#include "print_each.hpp"

namespace calls {

std::size_t test_terms(const mlr::LinearFit& fit, const mlr::LinearModel& model,
                       const std::vector<mlr::LinearModel>& models, const mlr::DataFrame& data) {
  return mlr::anova(fit).to_frame().rows() +
         mlr::anova(fit, {.type = mlr::AnovaType::type3}).rows.size() +
         mlr::anova(fit, model).rows.size() + mlr::anova(models).rows.size() +
         mlr::drop1(fit).rows.size() + mlr::add1(fit, ". ~ . + z", data).rows.size();
}

std::size_t test_hypotheses(const mlr::LinearFit& fit, const mlr::Matrix<double>& weights) {
  return mlr::linear_hypothesis(fit, "x = 0").to_frame().rows() +
         mlr::linear_hypothesis(fit, {"x = 0", "z = 1"}).equations.size() +
         mlr::linear_hypothesis(fit, weights).equations.size();
}

std::size_t compute_effects(const mlr::LinearFit& fit, const mlr::LinearModel& model) {
  return mlr::adjusted_means(fit, "g").to_frame().rows() +
         mlr::adjusted_means(model, "g").rows.size() +
         mlr::pairwise_differences(fit, "g").to_frame().rows() +
         mlr::pairwise_differences(model, "g").rows.size() +
         mlr::standardized_coefficients(fit).to_frame().rows() +
         mlr::partial_r_squared(fit).to_frame().rows();
}

void print_inference(std::ostream& out, mlr::Format format, const mlr::Prediction& prediction,
                     const mlr::DesignMatrix& design, const mlr::ModelTable& models,
                     const mlr::AnovaTable& anova, const mlr::HypothesisTest& test,
                     const mlr::StandardizedCoefficients& standardized,
                     const mlr::PartialRSquared& partial, const mlr::AdjustedMeans& means,
                     const mlr::PairwiseDifferences& pairs) {
  print_each(out, format, prediction, design, models, anova, test, standardized, partial, means,
             pairs);
}

}  // namespace calls
