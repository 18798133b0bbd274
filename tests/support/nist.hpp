#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include <mlr/core/matrix.hpp>
#include <mlr/data/data_frame.hpp>

namespace mlr::test {

struct NistProblem {
  const char* name;
  const char* formula;
  double limit;  ///< The digits of the exact solution for X as it is held in doubles.
  double error_digits;
};

inline constexpr const char* nist_quintic = "y ~ poly(x1, 5, raw = TRUE)";

inline constexpr std::array<NistProblem, 11> nist_problems{
    {{"Norris", "y ~ x1", 14.1, 13},
     {"Pontius", "y ~ x1 + I(x1^2)", 13.5, 13},
     {"NoInt1", "y ~ x1 - 1", 14.7, 14},
     {"NoInt2", "y ~ x1 - 1", 15, 14},
     {"Filip", "y ~ poly(x1, 10, raw = TRUE)", 7.6, 7},
     {"Longley", "y ~ .", 14.6, 14},
     {"Wampler1", nist_quintic, 15, 14},
     {"Wampler2", nist_quintic, 13.2, 14},
     {"Wampler3", nist_quintic, 15, 14},
     {"Wampler4", nist_quintic, 15, 14},
     {"Wampler5", nist_quintic, 15, 14}}};

struct NistSet {
  std::vector<long double> estimates;
  std::vector<long double> errors;
  long double sigma = 0;
  long double r_squared = 0;
  DataFrame data;

  NistSet(const std::filesystem::path& directory, const std::string& name) {
    constexpr int first_data_line = 61;
    std::ifstream file(directory / (name + ".dat"));
    std::vector<std::vector<double>> columns;
    int number = 0;
    for (std::string line; std::getline(file, line);) {
      std::istringstream words(line);
      if (++number < first_data_line) {
        read_certified(words);
        continue;
      }
      std::size_t j = 0;
      for (double value = 0; words >> value; ++j) {
        columns.resize((std::max)(columns.size(), j + 1));
        columns[j].push_back(value);
      }
    }
    for (std::size_t j = 0; j < columns.size(); ++j)
      data.add(j == 0 ? "y" : "x" + std::to_string(j), columns[j]);
  }

  void read_certified(std::istringstream& words) {
    std::string word;
    words >> word;
    long double value = 0;
    if (word.size() > 1 && word[0] == 'B' && detail::is_digit(word[1])) {
      words >> estimates.emplace_back() >> errors.emplace_back();
    } else if (word == "Standard" && words >> word >> value) {
      sigma = value;
    } else if (word == "R-Squared") {
      words >> r_squared;
    }
  }
};

/// NIST's log relative error, or the absolute one where the certified value is zero.
inline double correct_digits(double value, long double certified) {
  if (is_missing(value)) return 0;
  const long double error =
      std::abs(value - certified) / (certified == 0 ? 1 : std::abs(certified));
  return static_cast<double>(-std::log10((std::max)(error, 1e-15L)));
}

inline double worst_digits(const Vector<double>& values,
                           const std::vector<long double>& certified) {
  if (values.size() != std::ssize(certified)) return 0;
  double worst = 15;
  for (Index j = 0; j < values.size(); ++j) {
    worst = (std::min)(worst, correct_digits(values[j], certified[detail::to_size(j)]));
  }
  return worst;
}

}  // namespace mlr::test
