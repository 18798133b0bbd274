#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <limits>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/matrix.hpp>
#include <mlr/data/data_frame.hpp>

// Timing, data and reporting that all benchmarks share.
namespace bench {

/// Whether this is the -march=native build, for which some targets differ.
#if defined(MLR_NATIVE)
inline constexpr bool is_native = true;
#else
inline constexpr bool is_native = false;
#endif

/// A timed job returns a checksum of its result, so that results can be compared and the work
/// cannot be optimised away.
using Job = std::function<double()>;

/// Makes the compiler compute all of a result.
template <class Result>
void do_not_optimize(const Result& result) {
  asm volatile("" : : "g"(&result) : "memory");
}

struct Timing {
  double seconds = std::numeric_limits<double>::max();
  double checksum = 0;
};

/// Runs each job `calls` times in each of `rounds` rounds, and keeps its minimum time per call.
inline std::vector<Timing> time_jobs(const std::vector<Job>& jobs, int rounds = 5, int calls = 1) {
  using Clock = std::chrono::steady_clock;
  std::vector<Timing> timings(jobs.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t j = 0; j < jobs.size(); ++j) {
      const Clock::time_point start = Clock::now();
      for (int call = 0; call < calls; ++call) timings[j].checksum = jobs[j]();
      const std::chrono::duration<double> elapsed = Clock::now() - start;
      timings[j].seconds = std::min(timings[j].seconds, elapsed.count() / calls);
    }
  }
  return timings;
}

inline std::string format_duration(double seconds) {
  const char* const unit = seconds < 1e-6 ? " ns" : seconds < 1e-3 ? " us" : " ms";
  const double value = seconds * (seconds < 1e-6 ? 1e9 : seconds < 1e-3 ? 1e6 : 1e3);
  return mlr::detail::format_general(value, value < 1000 ? 3 : 5) + unit;
}

/// Prints a row of a Markdown table: workload, peer, the peer's time, mlr's time, their ratio, and
/// the target for it, which may be 0 for none. Throws if the checksums differ.
inline void report_ratio(const std::string& workload, const std::string& peer_name,
                         const Timing& peer, const Timing& own, double target,
                         double tolerance = 1e-7) {
  if (!(std::abs(peer.checksum - own.checksum) <= tolerance * std::abs(peer.checksum))) {
    throw std::runtime_error(workload + ": " + peer_name + " gives " +
                             mlr::detail::format_general(peer.checksum, 15) + ", but mlr gives " +
                             mlr::detail::format_general(own.checksum, 15));
  }
  const double ratio = peer.seconds / own.seconds;
  const std::string target_text = target > 0 ? mlr::detail::format_general(target, 2) : "";
  std::printf("| %s | %s | %s | %s | %.2f | %s%s |\n", workload.c_str(), peer_name.c_str(),
              format_duration(peer.seconds).c_str(), format_duration(own.seconds).c_str(), ratio,
              target_text.c_str(), ratio < target ? " (short)" : "");
  std::fflush(stdout);
}

/// Runs a benchmark program's body, and turns an exception into its exit status.
inline int run(const std::function<void()>& body) noexcept {
  try {
    body();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

/// A group of benchmarks that the program runs by name. Define one at namespace scope.
struct Suite {
  const char* name;
  void (*body)();
  const Suite* next;

  Suite(const char* suite_name, void (*run)()) noexcept
      : name(suite_name), body(run), next(std::exchange(last, this)) {}

  static inline const Suite* last = nullptr;
};

/// Quick runs time slow peers less often, and leave out the slowest.
inline bool quick = false;

/// Independent numbers of mean 0 and variance 1.
inline Eigen::MatrixXd random_matrix(mlr::Index rows, mlr::Index columns, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Eigen::MatrixXd matrix(rows, columns);
  for (double& x : matrix.reshaped()) {
    x = (static_cast<double>(random() >> 11U) * 0x1p-53 - 0.5) * std::sqrt(12.0);
  }
  return matrix;
}

/// y = X b + noise, where X is a column of ones and then the predictors x1, x2, ...
struct Problem {
  Eigen::MatrixXd x;
  Eigen::VectorXd y;

  Problem(mlr::Index rows, mlr::Index predictors) : x(random_matrix(rows, predictors + 1, 1)) {
    x.col(0).setOnes();
    generate_response();
  }

  /// Call it again after changing X.
  void generate_response() {
    y = x * random_matrix(x.cols(), 1, 2) + random_matrix(x.rows(), 1, 3);
  }

  /// A frame with its own copy of the data.
  mlr::DataFrame frame() const {
    mlr::DataFrame data;
    data.add("y", y);
    for (mlr::Index j = 1; j < x.cols(); ++j)
      data.add("x" + std::to_string(j), Eigen::VectorXd(x.col(j)));
    return data;
  }

  /// "x1 + x2 + ..."
  std::string terms() const {
    std::string text = "x1";
    for (mlr::Index j = 2; j < x.cols(); ++j) text += " + x" + std::to_string(j);
    return text;
  }

  std::string shape() const {
    return std::to_string(x.rows()) + " x " + std::to_string(x.cols() - 1);
  }
};

}  // namespace bench
