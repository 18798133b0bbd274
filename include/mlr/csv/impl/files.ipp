#pragma once

#include <filesystem>
#include <fstream>
#include <ios>
#include <istream>
#include <system_error>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/core/paths.hpp>
#include <mlr/core/text.hpp>
#include <mlr/csv/files.hpp>

namespace mlr::detail::csv {

MLR_NOINLINE MLR_DECL void with_input_file(const std::filesystem::path& path,
                                           FunctionRef<void(std::istream&)> read) {
  std::error_code error;
  const bool is_directory = std::filesystem::is_directory(path, error);
  std::ifstream in;
  if (!is_directory) in.open(path, std::ios::binary);
  if (!in.is_open()) {
    const char* const reason = is_directory ? "it is a directory" : "it is not readable";
    throw_error<DataError>({"cannot open ", quote_path(path), ": ", error ? error.message() : "",
                            error ? "" : reason});
  }
  try {
    read(in);
  } catch (const DataError& cause) {
    throw_error<DataError>({quote_path(path), ": ", cause.what()});
  }
}

}  // namespace mlr::detail::csv
