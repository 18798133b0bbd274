// Prices a put that may be exercised on 50 dates, by the least-squares Monte Carlo method of
// Longstaff and Schwartz (2001), and checks the price against a binomial tree.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <random>
#include <vector>

#include <mlr/ols.hpp>

namespace {

using Eigen::Index;

constexpr double spot = 36;
constexpr double strike = 40;
constexpr double rate = 0.06;
constexpr double volatility = 0.2;
constexpr int date_count = 50;  // In one year.
constexpr Index path_count = 200'000;

double payoff(double price) { return std::max(strike - price, 0.0); }

/// A row for each path and a column for each date.
Eigen::MatrixXd simulate_prices() {
  std::mt19937_64 random(1);
  std::normal_distribution<double> log_return((rate - volatility * volatility / 2) / date_count,
                                              volatility / std::sqrt(date_count));
  Eigen::MatrixXd prices(path_count, date_count);
  for (Index date = 0; date < date_count; ++date) {
    for (Index path = 0; path < path_count; ++path) {
      const double previous = date == 0 ? spot : prices(path, date - 1);
      prices(path, date) = previous * std::exp(log_return(random));
    }
  }
  return prices;
}

/// The present value of each path, by backward induction. A cubic in the price estimates the
/// continuation value, and a path is exercised where its payoff exceeds that.
Eigen::ArrayXd compute_path_values(const Eigen::MatrixXd& prices) {
  const double discount = std::exp(-rate / date_count);
  Eigen::ArrayXd values = discount * prices.col(date_count - 1).unaryExpr(&payoff);
  Eigen::Matrix<double, Eigen::Dynamic, 4> x(path_count, 4);
  Eigen::VectorXd y(path_count);
  for (Index date = date_count - 2; date >= 0; --date) {
    Index count = 0;
    for (Index path = 0; path < path_count; ++path) {
      const double price = prices(path, date);
      if (payoff(price) == 0) continue;
      x.row(count) << 1, price, price * price, price * price * price;
      y[count++] = values[path];
    }
    // Raw powers are nearly collinear, so ols raises its precision as needed.
    const Eigen::VectorXd continuation =
        mlr::ols(x.topRows(count), y.head(count)).fitted(x.topRows(count));
    count = 0;
    for (Index path = 0; path < path_count; ++path) {
      const double exercise = payoff(prices(path, date));
      if (exercise > 0 && exercise > continuation[count++]) values[path] = exercise;
    }
    values *= discount;
  }
  return values;
}

/// The tree of Cox, Ross and Rubinstein, with exercise on the same dates.
double compute_tree_price() {
  constexpr std::size_t steps_per_date = 40;
  constexpr std::size_t steps = steps_per_date * date_count;
  const double up = std::exp(volatility / std::sqrt(steps));
  const double growth = std::exp(rate / steps);
  const double up_probability = (growth - 1 / up) / (up - 1 / up);
  std::vector<double> values(steps + 2);
  for (std::size_t step = steps + 1; step-- > 0;) {
    double price = spot * std::pow(up, -static_cast<double>(step));
    for (std::size_t up_moves = 0; up_moves <= step; ++up_moves, price *= up * up) {
      values[up_moves] =
          (up_probability * values[up_moves + 1] + (1 - up_probability) * values[up_moves]) /
          growth;
      if (step > 0 && step % steps_per_date == 0) {
        values[up_moves] = std::max(values[up_moves], payoff(price));
      }
    }
  }
  return values[0];
}

}  // namespace

int main() try {
  const Eigen::ArrayXd values = compute_path_values(simulate_prices());
  const double price = values.mean();
  const double error = std::sqrt((values - price).square().sum() / (path_count - 1) / path_count);
  const double tree = compute_tree_price();
  std::printf("simulation %.3f (standard error %.3f), tree %.3f\n", price, error, tree);
  const bool is_close = std::abs(price - tree) < 4 * error;
  if (!is_close) std::fputs("the prices disagree\n", stderr);
  return is_close ? 0 : 1;
} catch (const mlr::Error& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
