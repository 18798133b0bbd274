#define MLR_UNIT_STREAMS MLR_CURRENT_UNIT

#include <mlr/online/streams/distributed_fit.hpp>
#include <mlr/online/streams/impl/collectives.ipp>
#include <mlr/online/streams/impl/schema.ipp>
#include <mlr/online/streams/lm_csv.hpp>
#include <mlr/online/streams/streaming_lm.hpp>
