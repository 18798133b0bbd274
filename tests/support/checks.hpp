#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <ostream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/core/error.hpp>
#include <mlr/core/scalar.hpp>

namespace mlr::test {

inline constexpr double na = missing<double>;

/// An expected number: `CHECK(x == Near{1.5})`. The tolerance is relative, NaN matches only NaN,
/// and `floor` is the magnitude below which the tolerance becomes absolute.
struct Near {
  double expected = 0;
  double tolerance = 1e-10;
  double floor = 0;

  template <Scalar T>
  friend bool operator==(T actual, const Near& near) {
    if (!detail::is_finite(actual) || !detail::is_finite(near.expected)) {
      return detail::classify(actual) == detail::classify(near.expected) &&
             (is_missing(actual) || (actual > 0) == (near.expected > 0));
    }
    return std::abs(static_cast<long double>(actual) - near.expected) <=
           near.tolerance * std::max(std::abs(near.expected), near.floor);
  }

  friend std::ostream& operator<<(std::ostream& out, const Near& near) {
    out.precision(17);
    return out << near.expected << " (within " << near.tolerance << ")";
  }
};

/// Checks a std or Eigen vector element by element.
template <class Values>
void check_near(const Values& actual, const std::vector<double>& expected, double tolerance = 1e-10,
                double floor = 0) {
  REQUIRE(static_cast<std::size_t>(actual.size()) == expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CAPTURE(i);
    CHECK(actual[static_cast<decltype(actual.size())>(i)] == Near{expected[i], tolerance, floor});
  }
}

inline void check_contains(const std::string& text, std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    CHECK_MESSAGE(text.find(part) != std::string::npos, "'", part, "' is not in: ", text);
  }
}

/// Checks that `action` throws `Expected` with a message that holds all of `parts`.
template <std::derived_from<Error> Expected, std::invocable Action>
void check_throws(Action action, std::initializer_list<std::string_view> parts) {
  try {
    action();
  } catch (const Expected& error) {
    check_contains(error.what(), parts);
    return;
  }
  FAIL_CHECK("nothing was thrown; expected a message with '", *parts.begin(), "'");
}

template <class Printable>
std::string printed(const Printable& value) {
  std::ostringstream out;
  out << value;
  return out.str();
}

}  // namespace mlr::test
