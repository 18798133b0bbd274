#pragma once

#include <algorithm>
#include <cstddef>
#include <sstream>
#include <string>
#include <vector>

#include <mlr/csv/read_csv.hpp>
#include <mlr/csv/write_csv.hpp>
#include <mlr/online/streams/lm_csv.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"

// CSV text in which `;` separates the rows, for frames of any scalar type.
namespace mlr::test {

inline std::istringstream open_rows(std::string text) {
  std::ranges::replace(text, ';', '\n');
  return std::istringstream(text);
}

template <Scalar T>
BasicDataFrame<T> read_rows(const std::string& text, const CsvOptions& options = {}) {
  std::istringstream in = open_rows(text);
  return read_csv<T>(in, options);
}

inline LinearFit fit_csv_rows(const char* formula, const std::string& text,
                              const LmOptions& options = {}) {
  std::istringstream in = open_rows(text);
  return lm_csv(formula, in, options);
}

template <Scalar T>
std::string write_rows(const BasicDataFrame<T>& frame) {
  std::ostringstream out;
  write_csv(frame, out);
  std::string text = out.str();
  std::ranges::replace(text, '\n', ';');
  return text;
}

/// The y and x of `frame_a`, and a column `id` with each of three `keys` in two rows.
inline std::string make_keyed_rows(const std::vector<std::string>& keys) {
  const std::vector<std::string> cells = {"1,1,", "3,2,", "2,3,", "5,4,", "4,5,", "7,6,"};
  std::string text = "y,x,id";
  for (std::size_t row = 0; row < cells.size(); ++row) text += ';' + cells[row] + keys[row / 2];
  return text;
}

/// Fits these frames as `lm_mpi` fits its ranks' and `lm_csv` a long file's: in passes over
/// batches.
inline LinearFit fit_in_batches(const Formula& formula, const std::vector<DataFrame>& frames,
                                const LmOptions& options = {}) {
  struct Frames : detail::Batches<double> {
    std::vector<DataFrame> frames;

    void for_each(detail::BatchVisitor<double> visit) override {
      for (const DataFrame& frame : frames) visit({frame});
    }
  };
  Frames batches;
  batches.frames = frames;
  const detail::Schema schema = detail::make_blank_schema(formula, options, frames.front());
  return detail::solve_batches<double>(
      detail::sum_in_passes<double>(formula, options, schema, batches), batches);
}

}  // namespace mlr::test
