#include <string>

#include <doctest/doctest.h>

#include <mlr/lm.hpp>

#include "csv/csv_text.hpp"
#include "support/case_data.hpp"

namespace mlr::test {
namespace {

/// The doubt about a column whose cells are separated by | in `cells`.
std::string get_csv_doubt(const std::string& cells) {
  std::string text = "n;x\n1;";
  for (const char c : cells) text += c == '|' ? std::string("\n1;") : std::string(1, c);
  const Column column = read_csv_text(text)["x"];
  CHECK(column.type() == ColumnType::factor);
  return std::string(column.doubt());
}

}  // namespace

TEST_CASE("csv: labels that start with a digit are factors") {
  const DataFrame houses = frame_of("y,g;1,1Fam;3,Duplex;2,Twnhs;5,1Fam;4,1Fam;7,Duplex");
  check_near(lm("y ~ g", houses).coefficients(), {10.0 / 3, 5.0 / 3, -4.0 / 3});
  const DataFrame answers = frame_of("y,g;1,1. No;3,2. Yes;2,3. Maybe;5,1. No;4,2. Yes;7,3. Maybe");
  check_near(lm("y ~ g", answers).coefficients(), {3, 0.5, 1.5});
  for (const std::string cells : {"1Fam|1Fam|2fmCon",
                                  "1Story|2Story|1Story|1.5Fin|1.5Unf|2.5Fin|2.5Unf|SLvl",
                                  "1. <=Good|2. >=Very Good",
                                  "1. < HS Grad|2. HS Grad|3. Some College",
                                  "1 low|2 mid|3 high",
                                  "1_low|2_high",
                                  "1.SP|5.SP|6.SP|1.SW",
                                  "2-door|4-door",
                                  "Jan-2018|Feb-2018",
                                  "< 0 DM|< 0 DM|0 <= ... < 200 DM|>= 200 DM|no checking account",
                                  "<0|0<=X<200|>=200",
                                  "<=50K|>50K",
                                  "> 7 yrs|1 - 4 yrs|0 - 1 yrs",
                                  "1980s|1990s|2000s",
                                  "0|1|2+",
                                  "1|1|1|2-3|>= 6",
                                  "0|1|2|3 or more",
                                  "(0,10]|(10,20]",
                                  "[0.5,1.5)|[1.5,2.5)",
                                  "$10-$20|$20-$30",
                                  "9:00-12:00|12:00-15:00",
                                  "2000-01|2001-02",
                                  "2019/20|2020/21",
                                  "1A|1B|2A|2B|3A",
                                  "4WD|4WD|FWD",
                                  "4x2|4x4",
                                  "10-001|10-002|11-001",
                                  "3f2a9c|9b1e7d|77ab0e"}) {
    CAPTURE(cells);
    CHECK(get_csv_doubt(cells) == "");
  }
}

TEST_CASE("csv: numbers with a shared unit, a typo or a censored value stay doubtful") {
  for (const std::string cells :
       {"36 months|60 months", "1 year|2 years|3 years|unknown", "12 kg|500 g|3 lb",
        "1.5M|200K|950K", "12 kg|13 kg|14 kh", "15s|30s|60s", "85 m2|120 m2", "1 200 kg|2 500 kg",
        "1|2O|3l", "1|2|3|<1", "1|2|3|1-2", "88|89|90+", "0.5|1.5|2+", "<0.1|<0.2|<0.5|0.7",
        "1.5e-3 mol|2.5e-3 mol"}) {
    CAPTURE(cells);
    check_contains(get_csv_doubt(cells), {"is not a plain number"});
  }
}

TEST_CASE("csv: numbers and times in other notations are read or doubtful, never dummies") {
  const DataFrame fortran =
      frame_of("y,x;1,1.0D+00;3,2.0D+00;2,1.0D+00;5,4.0D+00;4,2.0D+00;7,4.0D+00");
  check_near(lm("y ~ x", fortran).coefficients(), {0.25, 41.0 / 28});
  check_csv_numbers({"-2.5d-1", "1.d2", "1D+03"}, {-0.25, 100, 1000});
  check_csv_plain_labels({"3D1", "3D2"});
  // R: as.numeric(as.POSIXct("2024-01-31 10:30:00", "UTC"))
  check_csv_numbers({"20240131T103000Z", "20240131T1030", "20240131T113000.5+0100"},
                    {1706697000, 1706697000, 1706697000.5});
  for (const std::string cells :
       {"1964-01|1964-02", "01/1964|02/1964", "1964M01|1964M02", "2024Q1|2024Q2", "Q1 2024|Q2 2024",
        "2024-W05|2024-W06", "20240231T103000Z", "20240131_103000|20240201_103000",
        "Wed, 31 Jan 2024 10:30:00 GMT|Thu, 01 Feb 2024 10:30:00 GMT"}) {
    CAPTURE(cells);
    check_contains(get_csv_doubt(cells), {"on line 2 is not a valid date"});
  }
  for (const std::string cells :
       {"1:05:00|0:59:30", "1:05:00|59:30.5", "9:30 AM|1:15 PM", "0 days 01:05:00|1 days 02:00:00",
        "1h30m|2h05m", "5'11\"|6'2\"", "1/2|3/4", "1 1/2|2 3/4", "1.5x10^3|2.5x10^-3",
        "3.5±0.2|4.1±0.3", "2024年1月31日|2024年2月1日"}) {
    CAPTURE(cells);
    check_contains(get_csv_doubt(cells), {"on line 2 is not a plain number"});
  }
}

}  // namespace mlr::test
