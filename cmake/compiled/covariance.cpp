#define MLR_UNIT_COVARIANCE MLR_CURRENT_UNIT

#include <mlr/covariance/impl/cluster_index.ipp>
#include <mlr/covariance/robust_covariance.hpp>
