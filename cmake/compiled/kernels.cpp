#define MLR_UNIT_KERNELS MLR_CURRENT_UNIT

#include <mlr/solver/in_place.hpp>
#include <mlr/solver/kernels/apply.hpp>
#include <mlr/solver/kernels/combine.hpp>
#include <mlr/solver/kernels/cross.hpp>
#include <mlr/solver/kernels/householder.hpp>
#include <mlr/solver/kernels/outer.hpp>
#include <mlr/solver/kernels/pack.hpp>
#include <mlr/solver/kernels/quad_word.hpp>
#include <mlr/solver/kernels/responses.hpp>
#include <mlr/solver/kernels/rounding_errors.hpp>
#include <mlr/solver/kernels/scatter.hpp>
