#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>

#include <mlr/data/data_frame.hpp>

#include "harness.hpp"

namespace bench {

/// A directory that is removed with this object.
class TemporaryDirectory {
 public:
  TemporaryDirectory()
      : path_(std::filesystem::temp_directory_path() /
              ("mlr-benchmark-" + std::to_string(std::random_device()()))) {
    std::filesystem::create_directory(path_);
  }
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Times code in R on exactly the numbers of a frame, which it sees as `d`.
class ScriptPeers {
 public:
  explicit ScriptPeers(const mlr::DataFrame& frame = {}) {
    std::ofstream names(directory_.path() / "columns.txt");
    std::ofstream numbers(directory_.path() / "numbers.bin", std::ios::binary);
    names << frame.rows() << '\n';
    for (std::size_t j = 0; j < frame.cols(); ++j) {
      const mlr::Column& column = frame.columns()[j];
      names << frame.names()[j] << (column.is_numeric() ? " number\n" : " factor\n");
      const auto bytes =
          column.is_numeric() ? std::as_bytes(column.values()) : std::as_bytes(column.codes());
      numbers.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    }
  }

  /// `setup` is not timed. `job` is an expression that gives one number.
  Timing r(const std::string& setup, const std::string& job, int rounds = 2) const {
    return time("Rscript", "peer.R", setup, job, rounds);
  }

  /// The same in Python, where `d` is a dict of NumPy arrays.
  Timing python(const std::string& setup, const std::string& job, int rounds = 2) const {
    return time("python3", "peer.py", setup, job, rounds);
  }

 private:
  Timing time(const std::string& program, const std::string& script, const std::string& setup,
              const std::string& job, int rounds) const {
    const std::filesystem::path& directory = directory_.path();
    std::ofstream(directory / "setup.txt") << setup << '\n';
    std::ofstream(directory / "job.txt") << job << '\n';
    const std::string command = program + " '" MLR_SOURCE_DIR "/benchmarks/" + script + "' '" +
                                directory.string() + "' " +
                                std::to_string(quick ? std::min(rounds, 2) : rounds);
    Timing timing;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread is running.
    if (std::system(command.c_str()) != 0 ||
        !(std::ifstream(directory / "result.txt") >> timing.seconds >> timing.checksum)) {
      throw std::runtime_error(program + " could not run: " + job);
    }
    return timing;
  }

  TemporaryDirectory directory_;
};

}  // namespace bench
