// The README's example without mlr: Eigen's QR and Boost.Math's distributions.

#include <cmath>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include <Eigen/Dense>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/students_t.hpp>

int main() {
  std::ifstream file("mtcars.csv");
  std::string line;
  std::getline(file, line);
  std::vector<std::vector<double>> rows;
  while (std::getline(file, line)) {
    std::istringstream cells(line);
    std::string cell;
    std::getline(cells, cell, ',');
    std::vector<double>& row = rows.emplace_back();
    while (std::getline(cells, cell, ',')) row.push_back(std::stod(cell));
  }

  const int n = static_cast<int>(rows.size());
  const int p = 5;
  Eigen::MatrixXd x(n, p);
  Eigen::VectorXd y(n);
  int i = 0;
  for (const std::vector<double>& row : rows) {
    y[i] = row[0];
    x.row(i++) << 1, row[5], row[3], row[1] == 6, row[1] == 8;
  }

  const Eigen::HouseholderQR<Eigen::MatrixXd> qr(x);
  const Eigen::VectorXd b = qr.solve(y);
  const double rss = (y - x * b).squaredNorm();
  const Eigen::MatrixXd r_inverse = qr.matrixQR().topRows(p).triangularView<Eigen::Upper>().solve(
      Eigen::MatrixXd::Identity(p, p));
  const Eigen::VectorXd errors = (r_inverse.rowwise().squaredNorm() * rss / (n - p)).cwiseSqrt();
  for (int j = 0; j < p; ++j) {
    const double t = std::abs(b[j] / errors[j]);
    std::cout << b[j] << ' ' << errors[j] << ' '
              << 2 * cdf(complement(boost::math::students_t(n - p), t)) << '\n';
  }
  const double tss = (y.array() - y.mean()).square().sum();
  const double f = (tss - rss) / (p - 1) / (rss / (n - p));
  std::cout << cdf(complement(boost::math::fisher_f(p - 1, n - p), f)) << '\n';
}
