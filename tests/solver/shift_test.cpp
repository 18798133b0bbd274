#include <array>
#include <cstddef>

#include <mlr/solver/gram/shift.hpp>

#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("the shift algebra gives the sums of the shifted columns") {
  // a = (1, 2, 4) and b = (3, 0, 5) become a + 10 = (11, 12, 14) and b - 2 = (1, -2, 3).
  using Word = detail::DoubleWord<double>;
  const detail::ShiftChange<Word> a{7, 10};
  const detail::ShiftChange<Word> b{8, -2};
  CHECK(detail::shift_product(Word(23), a, b, Word(3)).hi == 11 - 24 + 42);
  CHECK(detail::shift_product(Word(21), a, a, Word(3)).hi == 121 + 144 + 196);
  CHECK(detail::unshift_sum_of_squares(21.0, 7.0, 3.0, 10.0) == 121 + 144 + 196);

  // 5 + 2 (x1 - 10) - 3 (x2 + 2) has the constant -21.
  const std::array weights{5.0, 2.0, -3.0};
  const std::array shifts{0.0, 10.0, -2.0};
  CHECK(detail::unshift_constant_weight(
            3, [&](std::size_t k) { return weights.at(k); },
            [&](std::size_t k) { return shifts.at(k); }) == -21);
}

}  // namespace mlr::test
