#define MLR_UNIT_DIAGNOSTICS MLR_CURRENT_UNIT

#include <mlr/diagnostics/added_variable.hpp>
#include <mlr/diagnostics/conditions/check_conditions.hpp>
#include <mlr/diagnostics/conditions/impl/advice.ipp>
#include <mlr/diagnostics/residuals/impl/higher_powers.ipp>
