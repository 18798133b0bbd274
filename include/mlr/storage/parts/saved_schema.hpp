#pragma once

#include <mlr/core/config.hpp>
#include <mlr/online/streams/schema.hpp>
#include <mlr/storage/encoding/field.hpp>

namespace mlr::detail::storage {

void write_schema(Json& out, const Schema& schema);
Schema read_schema(const Field& saved);

}  // namespace mlr::detail::storage

#if !defined(MLR_COMPILED)
#include <mlr/storage/parts/impl/saved_schema.ipp>
#endif
