#pragma once

#include <mlr/core/config.hpp>
#include <mlr/model/lm_options.hpp>
#include <mlr/storage/encoding/field.hpp>

namespace mlr::detail::storage {

void write_contrast(Json& out, const Contrast& contrast);
Contrast read_contrast(const Field& saved);

void write_options(Json& out, const LmOptions& options);
LmOptions read_options(const Field& saved);

}  // namespace mlr::detail::storage

#if !defined(MLR_COMPILED)
#include <mlr/storage/parts/impl/saved_options.ipp>
#endif
