#include <mlr/distributions/distributions.hpp>

#include "support/checks.hpp"

namespace mlr::test {

// Expected values are R's pt, qt, pf, pchisq, pnorm and qnorm.
TEST_CASE("tails and quantiles agree with R, far into the tails") {
  CHECK(detail::t_two_sided_tail(-2.5, 7.0) == Near{4.09922185857529e-02, 1e-13});
  CHECK(detail::t_two_sided_tail(40.0, 30.0) == Near{1.37260451944064e-27, 1e-13});
  CHECK(detail::t_two_sided_tail(1e-3, 1e6) == Near{9.99202115771649e-01, 1e-13});
  CHECK(detail::t_two_sided_tail(3.0, 1e7) == Near{2.69980271103716e-03, 1e-9});
  CHECK(detail::t_critical_value(0.05, 1.0) == Near{12.7062047361747, 1e-13});
  CHECK(detail::t_critical_value(0.05, 27.0) == Near{2.05183051648029, 1e-13});
  CHECK(detail::t_critical_value(0.01, 1e7) == Near{2.57582979520375, 1e-9});
  CHECK(detail::f_upper_tail(3.0, 4.0, 20.0) == Near{4.32009983342141e-02, 1e-13});
  CHECK(detail::f_upper_tail(500.0, 3.0, 1000.0) == Near{2.09713080088296e-198, 1e-12});
  CHECK(detail::chi_squared_upper_tail(246.91, 3.0) == Near{3.04882497374187e-53, 1e-13});
  CHECK(detail::normal_quantile(1e-10) == Near{-6.36134090240406, 1e-13});
  CHECK(detail::normal_upper_tail(8.0) == Near{6.22096057427178e-16, 1e-13});
}

TEST_CASE("undefined arguments give NaN and infinite ones give zero") {
  CHECK(is_missing(detail::t_two_sided_tail(na, 5.0)));
  CHECK(is_missing(detail::t_two_sided_tail(1.0, 0.0)));
  CHECK(is_missing(detail::t_critical_value(0.05, 0.0)));
  CHECK(is_missing(detail::chi_squared_upper_tail(1.0, 0.0)));
  CHECK(detail::t_two_sided_tail(-detail::infinity<double>, 5.0) == 0);
  CHECK(detail::f_upper_tail(0.0, 2.0, 5.0) == 1);
}

}  // namespace mlr::test
