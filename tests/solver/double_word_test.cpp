#include <mlr/solver/numbers/double_word.hpp>

#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE_TEMPLATE("double words keep what a single word rounds away", T, double, long double) {
  using Word = detail::DoubleWord<T>;
  constexpr T tiny = detail::epsilon<T>;
  const Word sum = Word(1) + Word(tiny / 8);
  CHECK(sum.hi == 1);
  CHECK(sum.lo == tiny / 8);
  const Word square = Word(1 + tiny) * Word(1 + tiny);
  CHECK(square.hi == 1 + 2 * tiny);
  CHECK(square.lo == tiny * tiny);
  const Word third = Word(1) / Word(3);
  CHECK(third.lo != 0);
  CHECK(std::abs((third * Word(3) - Word(1)).hi) <= tiny * tiny);
}

}  // namespace mlr::test
