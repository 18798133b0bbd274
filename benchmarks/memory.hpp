#pragma once

#include <fstream>
#include <string>

#include <malloc.h>

#include "harness.hpp"

namespace bench {

inline double read_status_bytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  double kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == field) status >> kilobytes;
  }
  return 1024 * kilobytes;
}

/// A job's peak increase in Linux's resident set size, in MB.
inline double measure_peak_megabytes(const Job& job) {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;  // Resets the high-water mark.
  const double before = read_status_bytes("VmRSS:");
  job();
  return (read_status_bytes("VmHWM:") - before) / 1e6;
}

}  // namespace bench
