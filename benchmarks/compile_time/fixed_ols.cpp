// One call of `ols` with a column count that is fixed at compile time, with p-values.

#include <iostream>

#include <mlr/ols.hpp>

int main() {
  const mlr::Matrix<double, Eigen::Dynamic, 4> x = Eigen::MatrixXd::Random(100, 4);
  const Eigen::VectorXd y = Eigen::VectorXd::Random(100);
  for (const double p_value : mlr::ols(x, y).p_values()) std::cout << p_value << '\n';
}
