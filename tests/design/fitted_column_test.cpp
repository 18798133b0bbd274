#include <string>

#include <mlr/json.hpp>
#include <mlr/lm.hpp>
#include <mlr/online.hpp>

#include "support/column_cases.hpp"

namespace mlr::test {

TEST_CASE("a label that looks like another type is still that label in a few new rows") {
  for (const std::string label :
       {"N/A", "null", "\"NA\"", ".", "01", "1.50", "1e3", "100000", "$5", "true", "False",
        "2020-01-03", "31.01.2020", "1234567890123456001"}) {
    CAPTURE(label);
    const std::string text = detail::concat({"y,r;1,EU;3,", label, ";2,EU;5,", label, ";9,1"});
    const DataFrame frame = read_rows<double>(text, {.types = {{"r", CsvType::factor}}});
    const DataFrame new_rows = frame_of("x,r;0," + label);
    const LinearFit fit = lm_fit("y ~ r", frame);
    check_near(fit.predict(new_rows), {4});
    check_near(fit_from_json(to_json(fit)).predict(new_rows), {4});
    check_near(lm("y ~ I(r == 'EU')", frame).predict(new_rows), {17.0 / 3});
  }
}

TEST_CASE("new values that match no label or several labels") {
  const LinearFit fit = lm_fit("y ~ r", frame_of("y,r;1,EU;3,N/A;2,EU;5,N/A"));
  check_near(fit.predict(frame_of("x,r;0,N/A;0,null;0,;0,NA")), {4, na, na, na});
  const DataFrame versions = DataFrame().add("y", {1, 2, 3}).add("v", {"1.1", "1.10", "beta"});
  check_throws<DataError>([&] { lm("y ~ v", versions).predict(frame_of("v;1.10")); },
                          {"'1.1'", "'1.10'", "row 1"});
}

TEST_CASE("a batch of missing markers holds labels if its column is text") {
  const DataFrame markers = frame_of("y,r;3,N/A;5,N/A");
  const DataFrame text = frame_of("y,r;1,EU;2,EU");
  check_near(StreamingLm("y ~ r").add(text).add(markers).fit().coefficients(), {1.5, 2.5});
  check_near(fit_in_batches("y ~ r", {markers, text}).coefficients(), {1.5, 2.5});
  StreamingLm numbers = stream_from_json(to_json(StreamingLm("y ~ r").add(markers)));
  CHECK(numbers.add(frame_of("y,r;1,1;2,2")).fit().dropped_as_missing() == 2);
}

}  // namespace mlr::test
