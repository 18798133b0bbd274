// The calls of <mlr/json.hpp> for saving and loading.

#include <cstddef>
#include <filesystem>
#include <istream>
#include <ostream>
#include <string>

#include <mlr/json.hpp>
#include <mlr/online.hpp>

namespace calls {

std::string save_all(const mlr::LinearFit& fit, const mlr::StreamingLm& stream,
                     const std::filesystem::path& path, std::ostream& out) {
  mlr::save(fit, path);
  mlr::save(fit, out);
  mlr::save(stream, path);
  mlr::save(stream, out);
  return mlr::to_json(fit) + mlr::to_json(stream);
}

std::size_t load_all(const std::string& text, const std::filesystem::path& path, std::istream& in) {
  mlr::Functions functions;
  functions.define("square", [](double x) { return x * x; });
  return mlr::fit_from_json(text, functions).dropped_as_missing() +
         mlr::load_fit(path).dropped_as_missing() + mlr::load_fit(in).dropped_as_missing() +
         mlr::stream_from_json(text).rows() + mlr::load_stream(path, functions).rows() +
         mlr::load_stream(in).rows();
}

}  // namespace calls
