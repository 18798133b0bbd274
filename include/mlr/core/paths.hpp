#pragma once

#include <filesystem>
#include <string>

#include <mlr/core/config.hpp>

namespace mlr::detail {

/// `path` for a message: untruncated, in single quotes and in UTF-8.
std::string quote_path(const std::filesystem::path& path);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/core/impl/paths.ipp>
#endif
