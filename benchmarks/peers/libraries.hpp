#pragma once

// Peers from compiled libraries, behind plain signatures so that their headers stay out of the
// benchmarks. X is column-major with a first column of ones.
namespace bench {

struct DenseData {
  const double* x;
  const double* y;
  int rows;
  int columns;
};

/// X'X alone, without the constant, by OpenBLAS. Returns its last entry.
double blas_dsyrk(const DenseData& data, int threads);

/// These return the last coefficient.
double lapack_dgels(const DenseData& data, double* scratch);
double mlpack_regression(const double* row_major_predictors, const DenseData& data);

/// The last coefficient plus its standard error.
double gsl_multifit(const double* row_major_x, const DenseData& data);

}  // namespace bench
