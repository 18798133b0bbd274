// Fits a stream of rows, saves a checkpoint half-way, and resumes from it as a new process would.

#include <cmath>
#include <cstddef>
#include <exception>
#include <filesystem>
#include <iostream>

#include <mlr/json.hpp>
#include <mlr/online.hpp>

namespace {

/// Adds the readings with indices from `stream.rows()` up to, but excluding, `end`.
void add_readings(mlr::StreamingLm& stream, std::size_t end) {
  for (std::size_t i = stream.rows(); i < end; ++i) {
    const auto time = static_cast<double>(i);
    const double load = 50 + 20 * std::sin(time / 7);
    const bool night = i >= 1500;  // This level first appears after the checkpoint.
    const double power = 3 + 0.8 * load + (night ? 5 : 0) + std::cos(time * time);
    stream.add_row({{"power", power}, {"load", load}, {"shift", night ? "night" : "day"}});
  }
}

/// Whether a stream resumed from `checkpoint` gives the fit of an uninterrupted one.
bool check_resumed_fit(const std::filesystem::path& checkpoint) {
  mlr::StreamingLm uninterrupted("power ~ load + shift");
  add_readings(uninterrupted, 1000);
  mlr::save(uninterrupted, checkpoint);
  add_readings(uninterrupted, 2000);

  mlr::StreamingLm resumed = mlr::load_stream(checkpoint);
  std::cout << "Resuming after " << resumed.rows() << " rows\n";
  add_readings(resumed, 2000);

  const mlr::LinearFit fit = resumed.fit();
  std::cout << fit.summary();
  return fit.nobs() == 2000 &&
         fit.coefficients().isApprox(uninterrupted.fit().coefficients(), 1e-12);
}

}  // namespace

int main() {
  const char* const checkpoint = "power_checkpoint.json";
  bool passed = false;
  try {
    passed = check_resumed_fit(checkpoint);
    if (!passed) std::cerr << "The resumed fit differs from the uninterrupted one\n";
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  std::error_code ignored;
  std::filesystem::remove(checkpoint, ignored);
  return passed ? 0 : 1;
}
