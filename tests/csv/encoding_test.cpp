#include <sstream>
#include <string>

#include <doctest/doctest.h>

#include <mlr/lm.hpp>
#include <mlr/online.hpp>

#include "csv/csv_text.hpp"

namespace mlr::test {
namespace {

/// `y ~ x` has the coefficients 1/15 and 36/35.
const std::string windows_1252_rows =
    "1,1,Bern\n3,2,Z\xFCrich\n2,3,Bern\n5,4,Z\xFCrich\n4,5,Chur\n7,6,Chur\n";

}  // namespace

TEST_CASE("csv: a column that is not UTF-8 leaves the others usable") {
  for (const std::string header : {"y,x,city\n",
                                   "Gr\xF6\xDF"
                                   "en\ny,x,city\n",
                                   "y,x,Gro\xDFstadt\n"}) {
    const DataFrame frame = read_csv_text(header + windows_1252_rows);
    check_near(lm("y ~ x", frame).coefficients(), {1.0 / 15, 36.0 / 35});
    std::istringstream in(header + windows_1252_rows);
    check_near(lm_csv("y ~ x", in).coefficients(), {1.0 / 15, 36.0 / 35});
    check_contains(printed(frame), {R"(Z\xFCrich)"});
    CHECK(printed(frame).find_first_of("\xFC\xDF") == std::string::npos);
  }
  const DataFrame named = read_csv_text(",y,x\nZ\xFCrich,1,1\nBern,3,2\nChur,2,3\n");
  check_near(lm("y ~ .", named).coefficients(), {1, 0.5});
  CHECK(named.row_name(0) == R"(Z\xFCrich)");
}

TEST_CASE("csv: every use of a column that is not UTF-8 is an error that names the encoding") {
  const std::string text = "y,x,city\n" + windows_1252_rows;
  const auto check_refused = [](auto action) {
    check_throws<DataError>(action, {"'city'", R"('Z\xFCrich' on line 3)", "Windows-1252"});
  };
  for (const CsvOptions& csv : {CsvOptions(), CsvOptions{.types = {{"city", CsvType::factor}}}}) {
    const DataFrame frame = read_csv_text(text, csv);
    for (const char* formula : {"y ~ city", "y ~ factor(city)", "y ~ ."}) {
      check_refused([&] { lm(formula, frame); });
      std::istringstream in(text);
      check_refused([&] { lm_csv(formula, in, {}, csv); });
      check_refused([&] { StreamingLm(formula).add(frame); });
    }
    check_refused([&] { lm("y ~ x", frame, {.cluster = "city"}); });
    std::istringstream in(text);
    check_refused([&] { lm_csv("y ~ x", in, {.cluster = "city"}, csv); });
    check_refused([&] { lm_by("y ~ x", frame, "city"); });
    check_refused(
        [&] { lm("y ~ city", read_csv_text("y,city\n1,Bern\n2,Chur\n")).predict(frame); });
    std::ostringstream out;
    check_refused([&] { write_csv(frame, out); });
  }
  check_throws<DataError>([] { lm("y ~ .", read_csv_text("y,H\xF6he\n1,1\n3,2\n2,3\n")); },
                          {R"(H\xF6he)", "its name is not UTF-8"});
  check_csv_rejected("x\n\xA3 5\n", {R"('\xA3 5' (not UTF-8) on line 2)"},
                     {.types = {{"x", CsvType::numeric}}});
}

TEST_CASE("csv: every kind of invalid UTF-8 is found") {
  for (const std::string invalid :
       {"\xC0\xAF", "\xE0\x80\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"}) {
    check_csv_doubt({std::string(40, 'a') + invalid + std::string(40, 'b')}, {"line 2", "UTF-8"});
  }
  CHECK(read_csv_text("g\n昂 ✅ 👩\n")["g"].label(0) == "昂 ✅ 👩");
}

TEST_CASE("csv: UTF-16 and binary files are rejected with their line") {
  check_csv_rejected(std::string("\xFF\xFEy\0\n\0", 6), {"line 1", "UTF-8"});
  check_csv_rejected(std::string("y\0\n\0", 4), {"line 1", "UTF-8"});
  check_csv_rejected("\x28\xB5\x2F\xFD\x04\x58", {"line 1", "compressed"});
  check_csv_rejected("y\n" + std::string(300'000, '\n') + std::string("1\0\n", 3),
                     {"line 300002", "UTF-8"});
}

}  // namespace mlr::test
