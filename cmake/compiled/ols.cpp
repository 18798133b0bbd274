#define MLR_UNIT_OLS MLR_CURRENT_UNIT

// FixedDesign's constructor from a DesignMatrix needs these definitions.
#include <mlr/design/design_input_errors.hpp>
#include <mlr/design/design_matrix.hpp>
#include <mlr/ols.hpp>
