#define MLR_UNIT_HYPOTHESES MLR_CURRENT_UNIT

#include <mlr/model/hypotheses/add1.hpp>
#include <mlr/model/hypotheses/adjusted_means.hpp>
#include <mlr/model/hypotheses/anova.hpp>
#include <mlr/model/hypotheses/effect_sizes.hpp>
#include <mlr/model/hypotheses/impl/term_lookup.ipp>
#include <mlr/model/hypotheses/linear_hypothesis.hpp>
#include <mlr/model/hypotheses/model_comparison.hpp>
#include <mlr/model/row_deletion.hpp>
