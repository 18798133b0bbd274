// Mistakes that must not compile. The comment after each is what its error must mention.

#include <complex>
#include <vector>

#include <mlr/csv/read_csv.hpp>
#include <mlr/ols.hpp>

void mistakes(mlr::DataFrame& frame) {
  mlr::BasicDataFrame<int> integers;                    // long double
  mlr::read_csv<int>("a.csv");                          // long double
  frame.add("z", std::vector<std::complex<double>>());  // ColumnValues
  frame.add("z", Eigen::VectorXcd(3));                  // ColumnValues
  frame.add("z", "one string");                         // ColumnValues
  mlr::ols(Eigen::MatrixXi(3, 2), Eigen::VectorXi(3));  // DenseOf
  mlr::ols(Eigen::MatrixXd(3, 2), Eigen::VectorXf(3));  // DenseOf
}
