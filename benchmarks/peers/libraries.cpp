#include "libraries.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

#include <gsl/gsl_multifit.h>

#define ARMA_DONT_USE_WRAPPER
#include <mlpack/core.hpp>
#include <mlpack/methods/linear_regression.hpp>

extern "C" {
void openblas_set_num_threads(int threads);
int openblas_get_num_procs();
}

namespace bench {

double blas_dsyrk(const DenseData& data, int threads) {
  openblas_set_num_threads(threads > 0 ? threads : openblas_get_num_procs());
  const int p = data.columns - 1;
  std::vector<double> gram(static_cast<std::size_t>(p) * static_cast<std::size_t>(p));
  const double one = 1;
  const double zero = 0;
  arma::blas::syrk("U", "T", &p, &data.rows, &one, data.x + data.rows, &data.rows, &zero,
                   gram.data(), &p);
  openblas_set_num_threads(openblas_get_num_procs());
  return gram.back();
}

double lapack_dgels(const DenseData& data, double* scratch) {
  int rows = data.rows;
  int columns = data.columns;
  // It overwrites its arguments, so a caller who wants to keep them must copy.
  double* const y = std::copy_n(data.x, static_cast<std::ptrdiff_t>(rows) * columns, scratch);
  std::copy_n(data.y, rows, y);
  char plain = 'N';
  int responses = 1;
  int length = -1;
  int info = 0;
  double required_length = 0;
  arma::lapack::gels(&plain, &rows, &columns, &responses, scratch, &rows, y, &rows,
                     &required_length, &length, &info);
  length = static_cast<int>(required_length);
  std::vector<double> work(static_cast<std::size_t>(length));
  arma::lapack::gels(&plain, &rows, &columns, &responses, scratch, &rows, y, &rows, work.data(),
                     &length, &info);
  return y[columns - 1];
}

double mlpack_regression(const double* row_major_predictors, const DenseData& data) {
  const auto rows = static_cast<arma::uword>(data.rows);
  const auto p = static_cast<arma::uword>(data.columns - 1);
  const arma::mat predictors(const_cast<double*>(row_major_predictors), p, rows, false, true);
  const arma::rowvec responses(const_cast<double*>(data.y), rows, false, true);
  return mlpack::LinearRegression<>(predictors, responses).Parameters()[p];
}

double gsl_multifit(const double* row_major_x, const DenseData& data) {
  const auto rows = static_cast<std::size_t>(data.rows);
  const auto p = static_cast<std::size_t>(data.columns);
  // Every call is of one shape, so the workspace is made once, as a careful caller would.
  static const std::unique_ptr<gsl_multifit_linear_workspace,
                               void (*)(gsl_multifit_linear_workspace*)>
      workspace(gsl_multifit_linear_alloc(rows, p), gsl_multifit_linear_free);
  static std::vector<double> results(p + p * p);
  const gsl_matrix_const_view x = gsl_matrix_const_view_array(row_major_x, rows, p);
  const gsl_vector_const_view y = gsl_vector_const_view_array(data.y, rows);
  gsl_vector_view b = gsl_vector_view_array(results.data(), p);
  gsl_matrix_view covariance = gsl_matrix_view_array(results.data() + p, p, p);
  double squares = 0;
  gsl_multifit_linear(&x.matrix, &y.vector, &b.vector, &covariance.matrix, &squares,
                      workspace.get());
  return results[p - 1] + std::sqrt(results.back());
}

}  // namespace bench
