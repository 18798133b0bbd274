// Two estimators that are not least squares, to show that they need no inference of their own.

#include <cmath>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <Eigen/LU>
#include <doctest/doctest.h>

#include <mlr/lm.hpp>

namespace mlr::test {
namespace {

using detail::Access;

/// The rows of a design, with one raw column replaced by `values`.
class InstrumentedRows : public detail::RowSource<double> {
 public:
  InstrumentedRows(const detail::RowSource<double>& rows, std::size_t column, Vector<double> values)
      : rows_(rows), column_(column), values_(std::move(values)) {}

  std::size_t rows() const override { return rows_.rows(); }
  const detail::TileLayout& layout() const override { return rows_.layout(); }
  std::unique_ptr<detail::TileReader<double>> make_reader() const override {
    return std::make_unique<Reader>(*this);
  }

 private:
  class Reader : public detail::TileReader<double> {
   public:
    explicit Reader(const InstrumentedRows& source)
        : source_(source), inner_(source.rows_.make_reader()) {}

    detail::Tile<double> read(std::size_t first, std::size_t count) override {
      detail::Tile<double> tile = inner_->read(first, count);
      columns_.assign(tile.columns.begin(), tile.columns.end());
      columns_[source_.column_] = source_.values_.data() + first;
      tile.columns = columns_;
      return tile;
    }

   private:
    const InstrumentedRows& source_;
    std::unique_ptr<detail::TileReader<double>> inner_;
    std::vector<const double*> columns_;
  };

  const detail::RowSource<double>& rows_;
  std::size_t column_;
  Vector<double> values_;
};

/// Instrumental variables have a sigma, but no R-squared, likelihood or RSS to test by.
class InstrumentedEstimates : public CoefficientEstimates<double> {
 public:
  double sigma() const { return covariance().sigma(); }

 protected:
  using CoefficientEstimates::CoefficientEstimates;
};

using InstrumentedFit = FormulaFit<double, InstrumentedEstimates>;

std::shared_ptr<const detail::DesignRows<double>> learn_design_rows(const Formula& formula,
                                                                    const DataFrame& data) {
  return std::make_shared<const detail::DesignRows<double>>(
      detail::DesignRows<double>::learn(formula, data));
}

/// Two-stage least squares, with the first regressor of `formula` explained by `first_stage`.
InstrumentedFit fit_two_stages(const Formula& formula, const Formula& first_stage,
                               const DataFrame& data) {
  const auto rows = learn_design_rows(formula, data);
  const InstrumentedRows projected(*rows, 1, lm(first_stage, data).fitted());
  detail::Solution<double> bread;
  const auto statistics = detail::solve_design(rows, projected, {}, bread);
  detail::LinearPredictor<double> predictor(statistics->basis(rows->spec().coding(), bread));
  // The residuals are those of the original regressors.
  Vector<double> residuals(data.rows());
  detail::visit_tiles<double>(*rows, {}, 1, [&](detail::TileCursor<double>& cursor) {
    cursor.apply(predictor.residuals, residuals.data() + cursor.first());
  });
  const std::size_t df = rows->rows() - bread.rank;
  const double sigma = residuals.norm() / std::sqrt(static_cast<double>(df));
  const double* const estimates = predictor.estimates.data();
  return Access::make<InstrumentedFit>(
      statistics, std::move(predictor), estimates,
      detail::CovarianceOperator<double>(std::move(bread), sigma, statistics->instruction_set()),
      detail::DegreesOfFreedom{rows->rows(), df, df});
}

/// An estimator that computes its own `coefficients`, covariance `matrix` and `df`.
FormulaFit<double> make_fit_from_matrix(const Formula& formula, const DataFrame& data,
                                        const Vector<double>& coefficients,
                                        const Matrix<double>& matrix, std::size_t df) {
  const auto rows = learn_design_rows(formula, data);
  detail::Solution<double> bread;
  const auto statistics = detail::solve_design(rows, *rows, {}, bread);
  detail::LinearPredictor<double> predictor(statistics->basis(rows->spec().coding(), bread),
                                            coefficients);
  detail::Sandwich<double> sandwich;
  sandwich.meat = detail::whiten_covariance(bread, matrix);
  sandwich.df = df;
  sandwich.description = "Fama-MacBeth";
  detail::CovarianceOperator<double> covariance(std::move(bread), missing<double>,
                                                statistics->instruction_set());
  detail::set_sandwich(covariance, std::move(sandwich));
  const double* const estimates = predictor.estimates.data();
  return Access::make<FormulaFit<double>>(statistics, std::move(predictor), estimates,
                                          std::move(covariance),
                                          detail::DegreesOfFreedom{rows->rows(), df, df});
}

/// y = 1 + 2 x - w / 100 + u, where x is correlated with u and z is not. It spans several tiles.
struct EndogenousData {
  static constexpr Index row_count = 600;
  Matrix<double, Eigen::Dynamic, 3> regressors{row_count, 3};
  Matrix<double, Eigen::Dynamic, 3> instruments{row_count, 3};
  Vector<double> y{row_count};
  DataFrame frame;

  EndogenousData() {
    for (Index i = 0; i < row_count; ++i) {
      const auto t = static_cast<double>(i);
      const double z = std::sin(t);
      const double u = std::cos(t * t);
      const double w = 100 + 50 * std::cos(3 * t);
      regressors.row(i) << 1, z + u, w;
      instruments.row(i) << 1, z, w;
      y[i] = 1 + 2 * (z + u) - w / 100 + u;
    }
    frame.add("y", y).add("x", Vector<double>(regressors.col(1)));
    frame.add("w", Vector<double>(regressors.col(2))).add("z", Vector<double>(instruments.col(1)));
  }
};

bool is_near(double actual, double expected) {
  return std::abs(actual - expected) <= 1e-9 * std::abs(expected);
}

/// Compares every shared result with its textbook formula in b, V and the 97.5% quantile of t for
/// `df`. The quantiles come from the finite series for the distribution function at odd `df`.
template <class Fit>
void check_shared_inference(const Fit& fit, const Eigen::Vector3d& b, const Eigen::Matrix3d& v,
                            Index df, double t_quantile) {
  CHECK(fit.nobs() == EndogenousData::row_count);
  CHECK(fit.df_inference() == df);
  CHECK(fit.coefficients().isApprox(b, 1e-9));
  CHECK(fit.std_errors().isApprox(v.diagonal().cwiseSqrt(), 1e-9));
  CHECK(fit.vcov().isApprox(v, 1e-9));
  CHECK(is_near(fit.coefficient("x").t_value, b[1] / std::sqrt(v(1, 1))));
  CHECK(is_near(fit.confint()(1, 1), b[1] + t_quantile * std::sqrt(v(1, 1))));

  const HypothesisTest test = linear_hypothesis(fit, "x = 2, w = -0.01");
  const Eigen::Vector2d difference(b[1] - 2, b[2] + 0.01);
  CHECK(is_near(test.f_value,
                difference.dot(v.bottomRightCorner<2, 2>().inverse() * difference) / 2));
  // The upper tail of F(2, df) is (1 + 2 F / df)^(-df / 2).
  const auto half_df = static_cast<double>(df) / 2;
  CHECK(is_near(test.p_value, std::pow(1 + test.f_value / half_df, -half_df)));
  CHECK(is_missing(test.sum_sq));

  DataFrame row;
  row.add("x", {0.5}).add("w", {80.0});
  const Eigen::Vector3d x(1, 0.5, 80);
  const Prediction prediction = fit.predict(row, {.interval = Interval::confidence});
  CHECK(is_near(fit.predict(row)[0], x.dot(b)));
  CHECK(is_near(prediction.upper[0], x.dot(b) + t_quantile * std::sqrt(x.dot(v * x))));
}

template <class Fit>
concept ReportsRSquared = requires(const Fit& fit) { fit.r_squared(); };

template <class Fit>
concept ReportsSigma = requires(const Fit& fit) { fit.sigma(); };

static_assert(ReportsRSquared<LinearFit> && !ReportsRSquared<InstrumentedFit>);
static_assert(ReportsSigma<InstrumentedFit> && !ReportsSigma<FormulaFit<double>>);

}  // namespace

TEST_CASE("instrumental variables get inference, prediction and tables from shared code") {
  const EndogenousData data;
  const auto& x = data.regressors;
  const auto& z = data.instruments;
  const Eigen::Matrix3d inverse = z.transpose().lazyProduct(x).eval().inverse();
  const Eigen::Vector3d b = inverse * z.transpose().lazyProduct(data.y).eval();
  const double variance = (data.y - x.lazyProduct(b)).squaredNorm() / 597;
  const Eigen::Matrix3d v =
      variance * inverse * z.transpose().lazyProduct(z).eval() * inverse.transpose();
  constexpr double t_quantile = 1.963945569485;

  const InstrumentedFit fit = fit_two_stages("y ~ x + w", "x ~ z + w", data.frame);
  check_shared_inference(fit, b, v, 597, t_quantile);
  CHECK(is_near(fit.sigma(), std::sqrt(variance)));
  const Prediction prediction = fit.predict(data.frame, {.interval = Interval::prediction});
  const Eigen::Vector3d first = x.row(0);
  CHECK(is_near(prediction.upper[0],
                first.dot(b) + t_quantile * std::sqrt(first.dot(v * first) + variance)));

  const std::string text = to_string(fit.summary());
  CHECK(text.find("Pr(>|t|)") != std::string::npos);
  CHECK(text.find("on 597 degrees of freedom") != std::string::npos);
  CHECK(text.find("R-squared") == std::string::npos);

  const LinearModel ordinary = lm("y ~ x + w", data.frame);
  const ModelTable table = side_by_side(ordinary, fit);
  CHECK(table.terms == ordinary.coefficient_names());
  CHECK(is_near(table.models[1].coefficients[1].value_or(Coefficient()).estimate, b[1]));
  CHECK(table.models[0].aic == ordinary.aic());
  CHECK(is_missing(table.models[1].aic));
}

TEST_CASE("an estimator may supply its own coefficients, covariance and degrees of freedom") {
  // Fama and MacBeth (1973): the mean of the periods' coefficients, and that mean's covariance.
  const EndogenousData data;
  constexpr Index period_count = 6;
  constexpr Index period_rows = EndogenousData::row_count / period_count;
  Eigen::Matrix<double, 3, period_count> by_period;
  for (Index k = 0; k < period_count; ++k) {
    const auto x = data.regressors.middleRows(k * period_rows, period_rows);
    by_period.col(k) =
        x.transpose().lazyProduct(x).eval().inverse() *
        x.transpose().lazyProduct(data.y.segment(k * period_rows, period_rows)).eval();
  }
  const Eigen::Vector3d b = by_period.rowwise().mean();
  by_period.colwise() -= b;
  const Eigen::Matrix3d v = by_period * by_period.transpose() / (period_count * (period_count - 1));

  const FormulaFit<double> fit = make_fit_from_matrix("y ~ x + w", data.frame, b, v, 5);
  check_shared_inference(fit, b, v, 5, 2.570581835636);
  CHECK(fit.summary().covariance == "Fama-MacBeth");
  CHECK(fit.warnings().empty());
  CHECK(fit.predict(data.frame, {.interval = Interval::prediction}).status[0] ==
        RowStatus::undefined_variance);
}

}  // namespace mlr::test
