#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <string>
#include <string_view>

#include <mlr/core/config.hpp>

// The text of saved files, to and from paths and streams. Every failure is a DataError.
namespace mlr::detail::storage {

/// Throws if `byte_count` exceeds `max_saved_bytes`.
void require_saved_size(std::uint64_t byte_count);

std::string read_file(std::istream& in);
std::string read_file(const std::filesystem::path& path);

void write_file(std::string_view text, std::ostream& out);
void write_file(std::string_view text, const std::filesystem::path& path);

}  // namespace mlr::detail::storage

#if !defined(MLR_COMPILED)
#include <mlr/storage/impl/files.ipp>
#endif
