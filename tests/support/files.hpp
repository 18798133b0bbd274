#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include <doctest/doctest.h>

namespace mlr::test {

/// A file of this project, by its path from the top directory.
inline std::filesystem::path project_file(const std::filesystem::path& path) {
  return std::filesystem::path(MLR_SOURCE_DIR) / path;
}

/// A file of the course and NIST collection, which is kept beside the project and not in it.
inline std::filesystem::path shared_file(const std::filesystem::path& path) {
  return project_file("../shared") / path;
}

/// Decorates a test case that reads `shared_file`s. The build runs this suite as a test of its own,
/// which shows as skipped where the collection is absent.
inline doctest::test_suite needs_shared_files() { return {"shared"}; }

inline std::string file_text(const std::filesystem::path& path) {
  const std::ifstream in(path, std::ios::binary);
  REQUIRE_MESSAGE(in.good(), "cannot read ", path.string());
  std::ostringstream text;
  text << in.rdbuf();
  return text.str();
}

}  // namespace mlr::test
