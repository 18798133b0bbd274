#define MLR_UNIT_FORMULA MLR_CURRENT_UNIT

#include <mlr/formula/formula.hpp>
#include <mlr/formula/impl/column_finder.ipp>
#include <mlr/formula/impl/deparse.ipp>
#include <mlr/formula/impl/expansion.ipp>
#include <mlr/formula/impl/expression.ipp>
#include <mlr/formula/impl/parser.ipp>
#include <mlr/formula/impl/position.ipp>
#include <mlr/formula/impl/terms.ipp>
#include <mlr/formula/impl/update.ipp>
