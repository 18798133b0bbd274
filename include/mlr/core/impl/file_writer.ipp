#pragma once

#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>

#ifdef _WIN32
#include <io.h>
#include <share.h>
#else
#include <sys/stat.h>
#include <unistd.h>
#endif

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/file_writer.hpp>
#include <mlr/core/paths.hpp>
#include <mlr/core/text.hpp>

namespace mlr::detail {

/// The system calls that the standard library lacks. Those that fail set errno.
namespace os {

using Path = std::filesystem::path;

#ifdef _WIN32
inline std::FILE* open_for_writing(const Path& path, bool exclusive) {
  return _wfsopen(path.c_str(), exclusive ? L"wbx" : L"wb", _SH_DENYNO);
}
inline bool is_writable(const Path& path) { return _waccess(path.c_str(), 2) == 0; }
inline void copy_owner(const Path& /*from*/, std::FILE* /*to*/) {}
inline bool sync_file(std::FILE* file) { return _commit(_fileno(file)) == 0; }
inline void sync_directory(const Path& /*directory*/) {}
#else
inline std::FILE* open_for_writing(const Path& path, bool exclusive) {
  return std::fopen(path.c_str(), exclusive ? "wbx" : "wb");
}

/// Unlike access(), opening checks the effective user.
inline bool is_writable(const Path& path) {
  std::FILE* const file = std::fopen(path.c_str(), "ab");
  return file != nullptr && std::fclose(file) == 0;
}

/// As far as the process may: only root can change the user, and only a member the group.
inline void copy_owner(const Path& from, std::FILE* to) {
  struct stat old{};
  if (::stat(from.c_str(), &old) != 0) return;
  for (const uid_t user : {old.st_uid, static_cast<uid_t>(-1)}) {
    if (::fchown(::fileno(to), user, old.st_gid) == 0) return;
  }
}

inline bool sync_file(std::FILE* file) { return ::fsync(::fileno(file)) == 0; }

/// Makes a rename durable, on the file systems that can.
inline void sync_directory(const Path& directory) {
  if (std::FILE* const file = std::fopen(directory.c_str(), "r")) {
    sync_file(file);
    std::fclose(file);
  }
}
#endif

}  // namespace os

MLR_NOINLINE MLR_DECL FileWriter::FileWriter(Path path, const char* caller) : FileWriter() {
  // The constructor delegates, so that a throw runs the destructor.
  path_ = std::move(path);
  caller_ = caller;
  try {
    open();
  } catch (const std::filesystem::filesystem_error& error) {
    throw_failure(error.code());
  }
  // Callers write large blocks, and without a buffer an interrupted write can be resumed.
  std::setvbuf(file_, nullptr, _IONBF, 0);
}

MLR_NOINLINE MLR_DECL FileWriter::~FileWriter() {
  if (file_ != nullptr) std::fclose(file_);
  std::error_code ignored;
  if (!temporary_.empty()) std::filesystem::remove(temporary_, ignored);
}

MLR_NOINLINE MLR_DECL void FileWriter::write(std::string_view bytes) {
  while (!bytes.empty()) {
    bytes.remove_prefix(std::fwrite(bytes.data(), 1, bytes.size(), file_));
    if (!bytes.empty() && errno != EINTR) throw_failure(get_errno());
  }
}

MLR_NOINLINE MLR_DECL void FileWriter::commit(Sync sync) {
  const bool syncs = sync == Sync::yes && !temporary_.empty();
  if (syncs && !os::sync_file(file_)) throw_failure(get_errno());
  if (std::fclose(std::exchange(file_, nullptr)) != 0) throw_failure(get_errno());
  if (temporary_.empty()) return;
  const Path directory = target_.parent_path();
  std::error_code error;
  std::filesystem::rename(temporary_, target_, error);
  if (error) throw_failure(error);
  temporary_.clear();
  if (syncs) os::sync_directory(directory);
}

MLR_NOINLINE MLR_DECL std::error_code FileWriter::get_errno() {
  return {errno, std::generic_category()};
}

MLR_NOINLINE MLR_DECL void FileWriter::open() {
  namespace fs = std::filesystem;
  const fs::file_status old = fs::status(path_);
  if (fs::is_directory(old)) {
    throw_failure(std::make_error_code(std::errc::is_a_directory), ", not a regular file");
  }
  const std::optional<Path> target = fs::is_other(old) ? std::nullopt : resolve_links(path_);
  if (!target) {
    file_ = os::open_for_writing(path_, /*exclusive=*/false);
    if (file_ == nullptr) throw_failure(get_errno());
    return;
  }
  target_ = *target;
  if (fs::exists(old)) require_writable(old.permissions());
  create_temporary();
  if (!fs::exists(old)) return;
  os::copy_owner(target_, file_);
  std::error_code unsupported;  // FAT, for one, has no permissions.
  fs::permissions(temporary_, old.permissions(), unsupported);
}

MLR_NOINLINE MLR_DECL std::optional<FileWriter::Path> FileWriter::resolve_links(const Path& path) {
  namespace fs = std::filesystem;
  for (Path link = fs::absolute(path);;) {
    const Path directory = fs::weakly_canonical(link.parent_path());
    if (directory == "/dev/fd" || directory.u8string().starts_with(u8"/proc/")) return {};
    if (!fs::is_symlink(link)) return link;
    link = directory / fs::read_symlink(link);
  }
}

MLR_NOINLINE MLR_DECL void FileWriter::require_writable(std::filesystem::perms permissions) const {
  using std::filesystem::perms;
  if ((permissions & (perms::owner_write | perms::group_write | perms::others_write)) ==
      perms::none) {
    throw_failure(std::make_error_code(std::errc::permission_denied), "; the file is read-only");
  }
  if (!os::is_writable(target_)) throw_failure(get_errno());
}

MLR_NOINLINE MLR_DECL void FileWriter::create_temporary() {
  for (auto suffix = std::chrono::steady_clock::now().time_since_epoch().count();; ++suffix) {
    Path candidate =
        target_.parent_path() / concat({".mlr-", static_cast<std::size_t>(suffix), ".tmp"});
    file_ = os::open_for_writing(candidate, /*exclusive=*/true);
    if (file_ != nullptr) return temporary_.swap(candidate);
    if (errno != EEXIST) {
      throw_failure(get_errno(), "; check that its directory exists and is writable");
    }
  }
}

MLR_COLD MLR_DECL void FileWriter::throw_failure(std::error_code error, const char* advice) const {
  throw_error<DataError>({caller_, "writing ", quote_path(path_), " failed: ", error.message(),
                          advice, temporary_.empty() ? "" : "; any earlier file is unchanged"});
}

}  // namespace mlr::detail
