#define MLR_UNIT_DESCRIPTION MLR_CURRENT_UNIT

#include <mlr/model/description/equation_builder.hpp>
#include <mlr/model/description/impl/phrases.ipp>
#include <mlr/model/description/interpreter.hpp>
