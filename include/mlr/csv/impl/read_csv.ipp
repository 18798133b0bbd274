#pragma once

#include <filesystem>
#include <ios>
#include <istream>
#include <optional>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/csv/files.hpp>
#include <mlr/csv/options.hpp>
#include <mlr/csv/read_csv.hpp>
#include <mlr/csv/reader.hpp>
#include <mlr/csv/stream_io.hpp>
#include <mlr/data/data_frame.hpp>

namespace mlr {

// Not inlined: g++ would optimise the caller's code after the cold `read_all` for size.
template <Scalar T>
MLR_NOINLINE BasicDataFrame<T> read_csv(std::istream& in, const CsvOptions& options) {
  const std::optional<std::streampos> start =
      in ? detail::csv::get_position(*in.rdbuf()) : std::nullopt;
  try {
    return detail::csv::Reader<T>(in, options, {.keep_text = true}).read_all();
  } catch (...) {
    if (start) detail::csv::seek_to(*in.rdbuf(), *start);
    throw;
  }
}

template <Scalar T>
BasicDataFrame<T> read_csv(const std::filesystem::path& path, const CsvOptions& options) {
  BasicDataFrame<T> frame;
  detail::csv::with_input_file(path, [&](std::istream& in) { frame = read_csv<T>(in, options); });
  return frame;
}

// The library holds all three scalar types, so that its users need not parse the reader.
MLR_INSTANTIATE(CSV, BasicDataFrame<float> read_csv<float>(std::istream&, const CsvOptions&));
MLR_INSTANTIATE(CSV, BasicDataFrame<float> read_csv<float>(const std::filesystem::path&,
                                                           const CsvOptions&));
MLR_INSTANTIATE(CSV, BasicDataFrame<double> read_csv<double>(std::istream&, const CsvOptions&));
MLR_INSTANTIATE(CSV, BasicDataFrame<double> read_csv<double>(const std::filesystem::path&,
                                                             const CsvOptions&));
MLR_INSTANTIATE(CSV, BasicDataFrame<long double> read_csv<long double>(std::istream&,
                                                                       const CsvOptions&));
MLR_INSTANTIATE(CSV, BasicDataFrame<long double> read_csv<long double>(const std::filesystem::path&,
                                                                       const CsvOptions&));

}  // namespace mlr
