#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include <mlr/core/scalar.hpp>
#include <mlr/data/time_unit.hpp>
#include <mlr/report/canvas/scale.hpp>

// What the plots show, as doubles.
namespace mlr::detail::plot {

/// Gives the name of a fitted row.
using RowNamer = std::function<std::string(std::size_t)>;

/// One value for each fitted row.
struct Series {
  std::string name{};
  std::vector<double> values{};
  std::vector<std::string> levels{};  ///< Of a factor, whose values are indices into them.
  TimeUnit time_unit = TimeUnit::none;
  bool is_integer = false;
};

struct Scatter {
  std::string title{};
  std::string subtitle{};
  Series x{};
  Series y{};
  RowNamer row_name{};
};

/// The data of R's four diagnostic panels.
struct InfluenceData {
  Scatter residuals{};  ///< Against the fitted values.
  std::vector<double> standardized{};
  std::vector<double> leverage{};
  std::vector<double> cooks_distance{};
  double rank = 0;
  std::vector<Series> factors{};  ///< Those of the model, if its leverage is constant.
};

/// The model's prediction at one value of x, for one group.
struct FitPoint {
  std::size_t group = 0;
  std::size_t row = 0;  ///< A fitted row of this group and, if x is a factor, of this level.
  double x = 0;
  double fit = 0;
  Range mean{missing<double>, missing<double>};         ///< The confidence interval.
  Range observation{missing<double>, missing<double>};  ///< The prediction interval.
};

struct FitData : Scatter {
  Series groups{};  ///< Without levels if there is one line.
  std::vector<FitPoint> points{};
  std::vector<double> residuals{};
};

struct IntervalEstimate {
  std::string name{};
  double value = 0;
  double lower = 0;
  double upper = 0;
};

}  // namespace mlr::detail::plot
