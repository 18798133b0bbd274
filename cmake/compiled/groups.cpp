#define MLR_UNIT_GROUPS MLR_CURRENT_UNIT

#include <mlr/core/impl/row_groups.ipp>
#include <mlr/groups/lm_by.hpp>
