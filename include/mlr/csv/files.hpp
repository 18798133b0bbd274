#pragma once

#include <filesystem>
#include <istream>

#include <mlr/core/config.hpp>
#include <mlr/core/function_ref.hpp>

namespace mlr::detail::csv {

/// Opens `path` in binary mode and calls `read` with the stream. Throws DataError if it cannot be
/// opened, and puts the path before the message of any DataError from `read`.
void with_input_file(const std::filesystem::path& path, FunctionRef<void(std::istream&)> read);

}  // namespace mlr::detail::csv

#if !defined(MLR_COMPILED)
#include <mlr/csv/impl/files.ipp>
#endif
