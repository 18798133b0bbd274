#pragma once

#include <filesystem>
#include <ios>
#include <ostream>
#include <string_view>

#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/file_writer.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/csv/row_writer.hpp>
#include <mlr/csv/write_csv.hpp>
#include <mlr/data/data_frame.hpp>

namespace mlr {

template <Scalar T>
void write_csv(const BasicDataFrame<T>& frame, std::ostream& out, int threads) {
  detail::csv::format_blocks(frame, threads, [&](std::string_view text) {
    out.write(text.data(), static_cast<std::streamsize>(text.size())).flush();
    if (!out)
      detail::throw_error<DataError>(
          {"write_csv: writing to the stream failed: its failbit or badbit is set"});
  });
}

template <Scalar T>
void write_csv(const BasicDataFrame<T>& frame, const std::filesystem::path& path, int threads) {
  detail::FileWriter file(path, "write_csv: ");
  detail::csv::format_blocks(frame, threads, [&](std::string_view text) { file.write(text); });
  file.commit(detail::FileWriter::Sync::no);
}

MLR_INSTANTIATE(CSV, void write_csv(const BasicDataFrame<float>&, std::ostream&, int));
MLR_INSTANTIATE(CSV,
                void write_csv(const BasicDataFrame<float>&, const std::filesystem::path&, int));
MLR_INSTANTIATE(CSV, void write_csv(const BasicDataFrame<double>&, std::ostream&, int));
MLR_INSTANTIATE(CSV,
                void write_csv(const BasicDataFrame<double>&, const std::filesystem::path&, int));
MLR_INSTANTIATE(CSV, void write_csv(const BasicDataFrame<long double>&, std::ostream&, int));
MLR_INSTANTIATE(CSV, void write_csv(const BasicDataFrame<long double>&,
                                    const std::filesystem::path&, int));

}  // namespace mlr
