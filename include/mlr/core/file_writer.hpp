#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <string_view>
#include <system_error>

#include <mlr/core/config.hpp>

namespace mlr::detail {

/// Writes a file atomically: the data go to a temporary file in the same directory, which `commit`
/// renames over the path. Until then, and after any failure, the path holds what it held before.
/// Symbolic links, permissions and the owner are kept. A device, a FIFO or an open descriptor such
/// as /dev/stdout cannot be replaced, and is written directly.
/// Every failure is a DataError with the path and the system's reason.
class FileWriter {
 public:
  using Path = std::filesystem::path;

  /// Whether `commit` waits until the file is on the disk.
  enum class Sync { no, yes };

  /// `caller` starts each error message, as "write_csv: " does. It must outlive the writer.
  explicit FileWriter(Path path, const char* caller = "");

  FileWriter(const FileWriter&) = delete;
  FileWriter& operator=(const FileWriter&) = delete;

  ~FileWriter();

  void write(std::string_view bytes);

  void commit(Sync sync);

 private:
  FileWriter() = default;

  static std::error_code get_errno();

  void open();

  /// The name that the last symbolic link points to, which need not exist. Nothing if a link is an
  /// open descriptor: a rename would detach the descriptor from its file. `status` has already
  /// rejected cycles.
  static std::optional<Path> resolve_links(const Path& path);

  /// A rename checks only the directory's permissions. The file's own bits apply to root too.
  void require_writable(std::filesystem::perms permissions) const;

  void create_temporary();

  [[noreturn]] void throw_failure(std::error_code error, const char* advice = "") const;

  Path path_;       ///< As the caller gave it.
  Path target_;     ///< `path_` after its symbolic links.
  Path temporary_;  ///< Empty unless a temporary file exists.
  std::FILE* file_ = nullptr;
  const char* caller_ = "";
};

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/core/impl/file_writer.ipp>
#endif
