// The calls of <mlr/online.hpp> for streams and files.

#include <filesystem>
#include <istream>
#include <span>

#include <mlr/online.hpp>

namespace calls {

mlr::LinearFit fit_stream(const mlr::DataFrame& data, std::span<const mlr::Cell> row) {
  mlr::StreamingLm stream("y ~ x + g", {.weights = "w"});
  stream.add(data).add_row(row).add_row({{"y", 1.5}, {"x", 2}, {"g", "a"}, {"w", 1}});
  const mlr::StreamState checkpoint = stream.state();
  mlr::StreamingLm resumed(stream.formula(), stream.options(), checkpoint);
  mlr::StreamingLm copy = stream;
  if (resumed.rows() > 0) copy = resumed;
  return stream.merge(copy).fit();
}

mlr::LinearFit fit_file(const std::filesystem::path& path) {
  return mlr::lm_csv("y ~ x", path, {.cluster = "firm"}, {},
                     [](const mlr::CsvProgress& progress) { return progress.pass < 9; });
}

mlr::LinearFit fit_csv_text(std::istream& in) { return mlr::lm_csv("y ~ x", in); }

}  // namespace calls
