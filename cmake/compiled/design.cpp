#define MLR_UNIT_DESIGN MLR_CURRENT_UNIT

#include <mlr/design/computed_column.hpp>
#include <mlr/design/design_matrix.hpp>
#include <mlr/design/impl/contrast.ipp>
#include <mlr/design/impl/option_expression.ipp>
#include <mlr/design/impl/row_set.ipp>
