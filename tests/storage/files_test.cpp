#include "support/files.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include <mlr/json.hpp>

#include "support/batches.hpp"
#include "support/temporary_directory.hpp"

namespace mlr::test {

TEST_CASE("saving replaces a file, and says why a path or stream cannot be used") {
  const TemporaryDirectory directory;
  const std::filesystem::path file = directory.path / "fit.json";
  const LinearModel model = lm("y ~ x", make_irregular_rows(30));
  check_throws<DataError>([&] { load_fit(file); }, {"fit.json", "exists"});
  save(StreamingLm("y ~ x"), file);
  save(model, file);
  CHECK(file_text(file) == to_json(model));
  CHECK(directory.count_files() == 1);
  check_throws<DataError>([&] { save(model, directory.path / "absent/fit.json"); },
                          {"No such file", "directory exists"});
  check_throws<DataError>([&] { save(model, directory.path); }, {"not a regular file"});
  check_throws<DataError>([&] { load_fit(directory.path); }, {"cannot load"});
  std::ofstream closed;
  check_throws<DataError>([&] { save(model, closed); }, {"has failed"});
  std::istringstream strict(to_json(model));
  strict.exceptions(std::ios::failbit | std::ios::eofbit);
  CHECK(load_fit(strict).nobs() == model.nobs());
}

#ifndef _WIN32
TEST_CASE("a save that fails part-way leaves the old file and no other") {
  const TemporaryDirectory directory;
  const std::filesystem::path file = directory.path / "fit.json";
  const LinearModel model = lm("y ~ x", make_irregular_rows(30));
  std::ofstream(file) << "old";
  const std::string message = get_error_under_size_limit(100, [&] { save(model, file); });
  check_contains(message, {"fit.json", "File too large", "unchanged"});
  CHECK(file_text(file) == "old");
  CHECK(directory.count_files() == 1);
}

TEST_CASE("saving keeps a file's permissions and links, and an oversized file is not read") {
  namespace fs = std::filesystem;
  const TemporaryDirectory directory;
  const fs::path file = directory.path / "fit.json";
  std::ofstream(file) << "old";
  fs::permissions(file, fs::perms::owner_all);
  fs::create_symlink(file, directory.path / "link");
  save(StreamingLm("y ~ x"), directory.path / "link");
  CHECK(fs::is_symlink(directory.path / "link"));
  CHECK(fs::status(file).permissions() == fs::perms::owner_all);
  CHECK(load_stream(file).rows() == 0);
  fs::resize_file(file, max_saved_bytes + 1);  // It is sparse, so it takes no space.
  check_throws<DataError>([&] { load_stream(file); }, {"max_saved_bytes"});
}
#endif

}  // namespace mlr::test
