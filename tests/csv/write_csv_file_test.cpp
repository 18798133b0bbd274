#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#ifndef _WIN32
#include <sys/stat.h>
#include <unistd.h>
#endif

#include <mlr/csv/write_csv.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/temporary_directory.hpp"

#ifndef _WIN32
namespace mlr::test {
namespace {

DataFrame make_frame_of_halves(std::size_t row_count) {
  return DataFrame().add("x", std::vector<double>(row_count, 0.5));
}

constexpr const char* two_halves_csv = "\"x\"\n0.5\n0.5\n";

}  // namespace

TEST_CASE("csv: a write that fails leaves the old file and no other") {
  const TemporaryDirectory directory;
  const std::filesystem::path file = directory.path / "out.csv";
  const DataFrame frame = make_frame_of_halves(40'000);
  const auto check_failure = [&](rlim_t max_bytes, int threads) {
    check_contains(get_error_under_size_limit(max_bytes, [&] { write_csv(frame, file, threads); }),
                   {file.string(), "File too large"});
  };
  check_failure(1000, 1);
  CHECK(directory.count_files() == 0);

  std::ofstream(file) << "old";
  // In the header, in the middle, and one byte before the end.
  for (const rlim_t max_bytes : {2U, 100'000U, 160'003U}) {
    check_failure(max_bytes, 2);
    CHECK((file_text(file) == "old"));
    CHECK(directory.count_files() == 1);
  }
  CHECK(get_error_under_size_limit(160'004, [&] { write_csv(frame, file); }).empty());
  CHECK(std::filesystem::file_size(file) == 160'004);
}

TEST_CASE("csv: an error in writing has the path and the system's reason") {
  const TemporaryDirectory directory;
  const auto check_reason = [](const std::filesystem::path& path, const char* reason) {
    check_throws<DataError>([&] { write_csv(make_frame_of_halves(2), path); },
                            {path.string(), reason});
  };
  check_reason(directory.path / "absent/out.csv", "No such file or directory");
  check_reason(directory.path, "Is a directory");
  check_reason("", "write_csv: writing '' failed");
  std::filesystem::create_symlink("cycle", directory.path / "cycle");
  check_reason(directory.path / "cycle", "symbolic links");
  if (std::filesystem::exists("/dev/full")) check_reason("/dev/full", "No space left on device");

  const std::filesystem::path read_only = directory.path / "read_only.csv";
  std::ofstream(read_only) << "old";
  std::filesystem::permissions(read_only, std::filesystem::perms::owner_read);
  check_reason(read_only, "Permission denied");
  CHECK(file_text(read_only) == "old");
  CHECK(directory.count_files() == 2);
}

TEST_CASE("csv: writing keeps symbolic links, permissions and the owner") {
  const TemporaryDirectory directory;
  const std::filesystem::path file = directory.path / "out.csv";
  const std::filesystem::path link = directory.path / "links/outer";
  std::filesystem::create_directory(link.parent_path());
  std::filesystem::create_symlink("../inner", link);
  std::filesystem::create_symlink("out.csv", directory.path / "inner");
  write_csv(make_frame_of_halves(1), link);  // The link dangles.

  const std::filesystem::perms permissions =
      std::filesystem::perms::owner_all | std::filesystem::perms::group_read;
  std::filesystem::permissions(file, permissions);
  const uid_t owner = geteuid() == 0 ? 12345 : geteuid();
  REQUIRE(chown(file.c_str(), owner, getegid()) == 0);
  write_csv(make_frame_of_halves(2), link);
  CHECK(std::filesystem::is_symlink(link));
  CHECK(file_text(file) == two_halves_csv);
  CHECK(std::filesystem::status(file).permissions() == permissions);
  struct stat status{};
  REQUIRE(stat(file.c_str(), &status) == 0);
  CHECK(status.st_uid == owner);
}

TEST_CASE("csv: a FIFO or an open descriptor is written directly") {
  const TemporaryDirectory directory;
  const std::filesystem::path fifo = directory.path / "fifo";
  REQUIRE(mkfifo(fifo.c_str(), 0600) == 0);
  std::ostringstream received;
  std::thread reader([&] { received << std::ifstream(fifo).rdbuf(); });
  write_csv(make_frame_of_halves(2), fifo);
  reader.join();
  CHECK(received.str() == two_halves_csv);
  CHECK(std::filesystem::is_fifo(fifo));

  // This is what /dev/stdout is when the shell redirects it to a file.
  std::FILE* const redirected = std::fopen((directory.path / "log").c_str(), "w+");
  REQUIRE(redirected != nullptr);
  std::filesystem::create_symlink("/dev/fd/" + std::to_string(fileno(redirected)),
                                  directory.path / "stdout");
  write_csv(make_frame_of_halves(2), directory.path / "stdout");
  std::string text(100, '\0');
  CHECK(std::fseek(redirected, 0, SEEK_SET) == 0);
  text.resize(std::fread(text.data(), 1, text.size(), redirected));
  std::fclose(redirected);
  CHECK(text == two_halves_csv);
}

}  // namespace mlr::test
#endif
