#define MLR_UNIT_MODEL MLR_CURRENT_UNIT

#include <mlr/inference/impl/significance_level.ipp>
#include <mlr/model/bound_predictor.hpp>
#include <mlr/model/description/model_table.hpp>
#include <mlr/model/impl/fit_rows.ipp>
#include <mlr/model/impl/fit_warnings.ipp>
#include <mlr/model/impl/formula_fit.ipp>
#include <mlr/model/impl/lm_options.ipp>
#include <mlr/model/linear_model.hpp>
