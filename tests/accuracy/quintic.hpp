#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/design/design_matrix.hpp>

#include "accuracy/reference.hpp"

namespace mlr::test::accuracy {

/// A raw quintic in x = 1990 + i / 10 for i < 300, whose condition number is about 1e13, and a
/// irrelevant predictor z. A model is named by its columns beside the constant, such as "125z".
struct Quintic {
  static constexpr const char* formula = "y ~ poly(x, 5, raw = TRUE)";
  static constexpr std::string_view column_names = "012345z";

  Matrix<double> x{300, 7};
  Vector<double> y{300};
  DataFrame frame;  ///< y, x, z, and the powers as x2 to x5.

  Quintic() {
    RandomSource random(5);
    Vector<double> years(300);
    for (Index i = 0; i < 300; ++i) {
      years[i] = 1990 + static_cast<double>(i) / 10;
      y[i] = 3 + std::sin(static_cast<double>(i) / 40) + random.centred() / 4;
      x(i, 6) = random.centred();
    }
    frame.add("y", y).add("x", years).add("z", Vector<double>(x.col(6)));
    // The powers are inputs to the reference, so they are rounded as the formula rounds them.
    x.leftCols(6) = DesignMatrix(formula, frame).X();
    for (Index j = 2; j <= 5; ++j) frame.add('x' + std::to_string(j), Vector<double>(x.col(j)));
  }

  Matrix<double> select_columns(std::string_view columns) const {
    Matrix<double> selected = Matrix<double>::Ones(300, std::ssize(columns) + 1);
    for (Index j = 1; const char name : columns) {
      selected.col(j++) = x.col(detail::to_index(column_names.find(name)));
    }
    return selected;
  }

  FitResult solve(std::string_view columns) const {
    return Reference(select_columns(columns), y, Vector<double>(Vector<double>::Ones(300)))
        .solve()
        .result;
  }

  long double compute_rss(std::string_view columns) const {
    return std::pow(solve(columns).sigma, 2) * static_cast<long double>(299 - columns.size());
  }

  template <class Fit>
  void check_digits(const Fit& fit, std::string_view columns) const {
    REQUIRE(fit.rank() == std::ssize(columns) + 1);
    const Digits digits = count_correct_digits(extract_result(fit), solve(columns));
    INFO(digits);
    CHECK(digits.get_min() >= 11);
  }
};

}  // namespace mlr::test::accuracy
