#pragma once

#include <mlr/model/hypotheses/anova_table.hpp>
#include <mlr/model/linear_fit.hpp>

// Tests of the terms of one model. Each uses the fit's covariance.
namespace mlr {

enum class AnovaType {
  sequential,  ///< Each term after those before it.
  type2,       ///< Each term after all that do not contain it.
  type3,       ///< Each term after all the others, with factors coded to sum to zero.
};

struct AnovaOptions {
  AnovaType type = AnovaType::sequential;
};

/// Tests each term after those before it, as R's anova does. A term that adds nothing has no row.
template <Scalar T>
BasicAnovaTable<T> anova(const BasicLinearFit<T>& fit);

/// A table of `options.type`. Those of type II and III are laid out as car's Anova lays them out.
/// Throws FitError for type III if contrasts that sum to zero change the model's rank.
template <Scalar T>
BasicAnovaTable<T> anova(const BasicLinearFit<T>& fit, const AnovaOptions& options);

/// Tests each term that no other contains, as R's drop1(m, test = "F") does.
template <Scalar T>
BasicAnovaTable<T> drop1(const BasicLinearFit<T>& fit);

}  // namespace mlr

#include <mlr/model/hypotheses/impl/anova.hpp>
