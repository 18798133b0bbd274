#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <mlr/core/random_stream.hpp>
#include <mlr/data/data_frame.hpp>
#include <mlr/inference/estimates.hpp>

#include "support/checks.hpp"

namespace mlr::test {

/// Numbers from -1 to 1, the same on every platform.
inline Eigen::MatrixXd draw_uniform_noise(Index rows, Index columns, std::uint64_t seed) {
  detail::RandomStream random(seed, 0);
  Eigen::MatrixXd noise(rows, columns);
  for (Index i = 0; i < noise.size(); ++i) {
    noise.data()[i] = static_cast<double>(random.draw_bits() >> 11U) * 0x1p-52 - 1;
  }
  return noise;
}

/// A response y, numbers x and z, weights w, a timestamp t, and factors g and h of 3 and 12 levels.
inline DataFrame make_noisy_series(Index rows) {
  const Eigen::MatrixXd noise = draw_uniform_noise(rows, 7, 11);
  std::vector<double> y;
  std::vector<double> w;
  std::vector<double> t;
  std::vector<std::string> g;
  std::vector<std::string> h;
  for (Index i = 0; i < rows; ++i) {
    y.push_back(3 + 2 * noise(i, 0) - noise(i, 1) + noise(i, 2) * (1 + noise(i, 0)));
    w.push_back(std::exp(2 * noise(i, 3)));
    t.push_back(1.7e9 + static_cast<double>(i) + noise(i, 4) / 4);
    g.emplace_back(noise(i, 5) < 0 ? "a" : noise(i, 5) < 0.8 ? "b" : "c");
    h.push_back("h" + std::to_string(static_cast<int>(6 + 6 * noise(i, 6))));
  }
  DataFrame data;
  data.add("y", y).add("x", Eigen::VectorXd(noise.col(0))).add("z", Eigen::VectorXd(noise.col(1)));
  return data.add("w", w).add("t", t).add("g", g).add("h", h);
}

/// The rows from `first` up to and with `last`.
inline DataFrame select_row_range(const DataFrame& data, Index first, Index last) {
  return data.filter([&](std::size_t row) {
    return detail::to_index(row) >= first && detail::to_index(row) <= last;
  });
}

/// The frame with some numbers of a column replaced.
inline DataFrame replace_cells(DataFrame data, const std::string& name,
                               const std::vector<Index>& rows, double value) {
  Eigen::VectorXd values = data.numbers(name);
  for (const Index row : rows) values[row] = value;
  return data.set(name, values);
}

/// Checks one row of a table of many fits. An estimate near zero is compared relative to its error.
template <class Table>
void check_table_row(const Table& table, Index row, const Estimates<double>& expected) {
  CAPTURE(row);
  for (Index j = 0; j < expected.coefficients().size(); ++j) {
    CAPTURE(j);
    const double error = expected.std_errors()[j];
    CHECK(table.coefficients(row, j) ==
          Near{expected.coefficients()[j], 1e-10, is_missing(error) ? 0 : error});
    CHECK(table.std_errors(row, j) == Near{error});
  }
  CHECK(table.sigma[row] == Near{expected.sigma()});
  CHECK(table.r_squared[row] == Near{expected.r_squared(), 1e-10, 1});
  CHECK(table.nobs[detail::to_size(row)] == expected.nobs());
}

/// Longley (1967), Journal of the American Statistical Association 62, in the units of R's copy.
inline constexpr const char* longley_rows =
    "deflator,gnp,unemployed,forces,population,year,y;83,234.289,235.6,159,107.608,1947,60.323;"
    "88.5,259.426,232.5,145.6,108.632,1948,61.122;88.2,258.054,368.2,161.6,109.773,1949,60.171;"
    "89.5,284.599,335.1,165,110.929,1950,61.187;96.2,328.975,209.9,309.9,112.075,1951,63.221;"
    "98.1,346.999,193.2,359.4,113.27,1952,63.639;99,365.385,187,354.7,115.094,1953,64.989;"
    "100,363.112,357.8,335,116.219,1954,63.761;101.2,397.469,290.4,304.8,117.388,1955,66.019;"
    "104.6,419.18,282.2,285.7,118.734,1956,67.857;108.4,442.769,293.6,279.8,120.445,1957,68.169;"
    "110.8,444.546,468.1,263.7,121.95,1958,66.513;112.6,482.704,381.3,255.2,123.366,1959,68.655;"
    "114.2,502.601,393.1,251.4,125.368,1960,69.564;115.7,518.173,480.6,257.2,127.852,1961,69.331;"
    "116.9,554.894,400.7,282.7,130.081,1962,70.551";

}  // namespace mlr::test
