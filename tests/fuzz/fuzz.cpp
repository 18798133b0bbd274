// libFuzzer targets for the parsers. Each goes on to a fit or a prediction, and may fail only by
// throwing an mlr::Error. FUZZ_TARGET names the one to run; see run.sh.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>
#include <string_view>

#include <mlr/json.hpp>

namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

mlr::DataFrame parse_csv(const std::string& text, const mlr::CsvOptions& options = {}) {
  std::istringstream in(text);
  return mlr::read_csv(in, options);
}

const mlr::DataFrame& sample() {
  static const mlr::DataFrame frame = parse_csv(
      "y,x,z,w,g,h,b,m,a b\n"
      "1,1,2,1,a,u,TRUE,3,0\n3,2,1,2,b,u,FALSE,NA,-1\n2,3,5,1,a,v,TRUE,1,1e9\n"
      "5,4,3,0,b,v,TRUE,4,2\n4,5,8,3,c,u,FALSE,1,1e-9\n7,6,4,1,c,v,FALSE,5,3\n"
      "6,7,9,2,a,u,TRUE,9,-4\n9,8,7,1,b,v,FALSE,2,5\n8,9,6,1,c,u,TRUE,6,6\n");
  return frame;
}

template <std::derived_from<mlr::LinearFit> Model>
void use(const Model& model, const mlr::DataFrame& rows) {
  require(model.rank() + model.df_residual() == model.nobs());
  require(!to_string(model.summary()).empty());
  const mlr::Prediction band = model.predict(rows, {.interval = mlr::Interval::confidence});
  require(static_cast<std::size_t>(band.fit.size()) == rows.rows());
}

/// Wider designs are valid, but solving them would take all of the fuzzer's time.
void fit_if_small(const mlr::Formula& formula, const mlr::DataFrame& rows) {
  constexpr std::size_t max_columns = 60;
  const mlr::DesignMatrix design(formula, rows);
  if (mlr::detail::Access::layout(design.spec()).raw_columns() <= max_columns)
    use(mlr::lm(formula, rows), rows);
}

void fuzz_formula(const std::string& text) {
  const mlr::Formula formula(text);
  require(!formula.to_string().empty());
  fit_if_small(formula, sample());
}

void fuzz_hypothesis(const std::string& text) {
  static const mlr::LinearModel model = mlr::lm("y ~ x * h + g + I(2 * x) + `a b`", sample());
  const auto test = mlr::linear_hypothesis(model, text);
  require(!to_string(test).empty() && !(test.p_value < 0) && !(test.p_value > 1));
}

void fuzz_csv(const std::string& text) { fit_if_small("y ~ .", parse_csv(text)); }

/// The seeds have no checksum, so that only the validation stands between an edit and the fit.
void fuzz_json(const std::string& text) {
  const mlr::LinearFit fit = [&] {
    if (text.find(R"("stream")") == std::string::npos) return mlr::fit_from_json(text);
    mlr::StreamingLm stream = mlr::stream_from_json(text);
    stream.add(sample());
    return stream.fit();
  }();
  use(fit, sample());
}

using Target = void (*)(const std::string&);

Target chosen_target() {
  const char* const variable = std::getenv("FUZZ_TARGET");  // NOLINT(concurrency-mt-unsafe)
  const std::string_view name = variable != nullptr ? variable : "formula";
  if (name == "hypothesis") return fuzz_hypothesis;
  if (name == "csv") return fuzz_csv;
  if (name == "json") return fuzz_json;
  require(name == "formula");
  return fuzz_formula;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Target target = chosen_target();
  try {
    target(std::string(data, data + size));
  } catch (const mlr::Error& error) {
    require(!std::string_view(error.what()).empty());
  }
  return 0;
}
