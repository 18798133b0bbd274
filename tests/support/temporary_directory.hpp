#pragma once

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <random>
#include <string>
#include <system_error>

#ifndef _WIN32
#include <csignal>

#include <sys/resource.h>
#endif

#include <doctest/doctest.h>

#include <mlr/core/error.hpp>

// For tests that write files.
namespace mlr::test {

struct TemporaryDirectory {
  std::filesystem::path path = std::filesystem::temp_directory_path() /
                               ("mlr_test_" + std::to_string(std::random_device()()));

  TemporaryDirectory() { std::filesystem::create_directory(path); }
  ~TemporaryDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::ptrdiff_t count_files() const {
    return std::distance(std::filesystem::directory_iterator(path), {});
  }
};

#ifndef _WIN32
/// The message of the DataError that `action` throws while files may hold at most `max_bytes`.
template <std::invocable Action>
std::string get_error_under_size_limit(rlim_t max_bytes, Action action) {
  rlimit original{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &original) == 0);
  const rlimit reduced{max_bytes, original.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  std::string message;
  setrlimit(RLIMIT_FSIZE, &reduced);
  try {
    action();
  } catch (const DataError& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &original);
  std::signal(SIGXFSZ, handler);
  return message;
}
#endif

}  // namespace mlr::test
