// The calls of <mlr/ols.hpp> for fits of matrices whose size is known at run time.

#include <mlr/lm.hpp>
#include <mlr/ols.hpp>

namespace calls {

double summarize_fit(const mlr::OlsFit<>& fit, const Eigen::MatrixXd& x, const Eigen::VectorXd& y) {
  if (!fit.ok() || fit.status() == mlr::FitStatus::rank_deficient) return 0;
  return fit.coefficients()[0] + fit.std_errors()[0] + fit.p_values()[0] + fit.confint()(0, 0) +
         fit.vcov()(0, 0) + fit.r_squared() + fit.f_test().p_value + fit.fitted(x)[0] +
         fit.residuals(x, y)[0];
}

double call_ols(const Eigen::MatrixXd& x, const Eigen::VectorXd& y,
                const Eigen::VectorXd& weights) {
  return summarize_fit(mlr::ols(x, y), x, y) + mlr::ols(x, y, weights).sigma() +
         mlr::ols(x, y, {.method = mlr::Method::qr}).sigma() +
         mlr::ols(x, y, weights, {.threads = 1}).sigma();
}

double call_workspace(const Eigen::MatrixXd& x, const Eigen::VectorXd& y,
                      const Eigen::VectorXd& weights) {
  mlr::OlsWorkspace workspace;
  const double sigma = workspace.fit(x, y).sigma();
  return sigma + workspace.fit(x, y, weights).sigma();
}

double call_fixed_design(const Eigen::MatrixXd& x, const Eigen::MatrixXd& responses,
                         const mlr::DesignMatrix& design_matrix) {
  const mlr::FixedDesign design(x);
  const mlr::ManyFits fits = mlr::FixedDesign(design_matrix).fit_each(responses);
  return design.fit(responses.col(0)).sigma() + design.X()(0, 0) + fits.t_values()(0, 0) +
         fits.p_values()(0, 0);
}

}  // namespace calls
