#pragma once

#include <cmath>
#include <cstddef>

#include <mlr/core/scalar.hpp>

namespace mlr::detail {

/// sqrt(w_i) in scaled units, for row `i` of a tile. Null `weights` are all 1.
template <Scalar Real>
inline Real get_root_weight(const Real* weights, std::size_t i, Real weight_scale) {
  return weights != nullptr ? std::sqrt(weights[i]) * weight_scale : 1;
}

}  // namespace mlr::detail
