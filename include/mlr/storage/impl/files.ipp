#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <system_error>

#include <mlr/core/error.hpp>
#include <mlr/core/file_writer.hpp>
#include <mlr/core/text.hpp>
#include <mlr/storage/files.hpp>
#include <mlr/storage/limits.hpp>

namespace mlr::detail::storage {

MLR_DECL void require_saved_size(std::uint64_t byte_count) {
  if (byte_count <= max_saved_bytes) return;
  throw_error<DataError>({"its size of at least ", std::to_string(byte_count),
                          " bytes exceeds max_saved_bytes (", std::to_string(max_saved_bytes),
                          ")"});
}

MLR_DECL std::string read_file(std::istream& in) {
  constexpr std::streamsize chunk_size = 1 << 16;
  if (!in) throw DataError("the stream has failed or is not open");
  std::string text;
  std::string chunk(chunk_size, '\0');
  try {
    // The buffer is read directly, so that its end is no error whatever the stream's flags are.
    while (const auto count =
               static_cast<std::size_t>(in.rdbuf()->sgetn(chunk.data(), chunk_size))) {
      require_saved_size(std::uint64_t{text.size()} + count);
      text.append(chunk, 0, count);
      if (chunk.find('\0') < count) break;  // It is not JSON, and may be endless.
    }
  } catch (const std::ios_base::failure& error) {
    throw_error<DataError>({"it cannot be read: ", error.code().message()});
  }
  return text;
}

MLR_DECL std::string read_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (!error) require_saved_size(size);
  std::ifstream in(path, std::ios::binary);
  if (!in) throw DataError("it cannot be opened; check that it exists and is readable");
  return read_file(in);
}

MLR_DECL void write_file(std::string_view text, std::ostream& out) {
  out.write(text.data(), static_cast<std::streamsize>(text.size())).flush();
  if (!out) throw DataError("cannot save: the output stream has failed or is full");
}

MLR_DECL void write_file(std::string_view text, const std::filesystem::path& path) {
  FileWriter file(path, "save: ");
  file.write(text);
  file.commit(FileWriter::Sync::yes);
}

}  // namespace mlr::detail::storage
