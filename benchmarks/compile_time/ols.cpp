// One call of `ols`, with p-values.

#include <iostream>

#include <mlr/ols.hpp>

int main() {
  const Eigen::MatrixXd x = Eigen::MatrixXd::Random(100, 4);
  const Eigen::VectorXd y = Eigen::VectorXd::Random(100);
  for (const double p_value : mlr::ols(x, y).p_values()) std::cout << p_value << '\n';
}
