#define MLR_UNIT_SOLVER MLR_CURRENT_UNIT

#include <mlr/solver/accuracy/exact_whitening.hpp>
#include <mlr/solver/gram/merge.hpp>
#include <mlr/solver/impl/limits.ipp>
#include <mlr/solver/in_place.hpp>
#include <mlr/solver/rows/row_pass.hpp>
#include <mlr/solver/solver.hpp>
