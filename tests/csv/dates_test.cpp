
#include <doctest/doctest.h>

#include <mlr/csv/read_csv.hpp>

#include "csv/csv_text.hpp"

namespace mlr::test {

// The expected values are R's as.numeric(as.Date(...)) and as.numeric(as.POSIXct(..., "UTC")).

TEST_CASE("csv: dates are days since 1970") {
  for (const char* date : {"2024-01-31", "2024/1/31", "31.01.2024", "31/01/2024", "1/31/2024",
                           "31-01-2024", "31 Jan 2024", "31-JAN-2024", "January 31, 2024"}) {
    check_csv_numbers({date, "NA", "N/A"}, {19753, na, na});
  }
  check_csv_numbers({"1969-12-31", "2000-02-29", "1900-03-01"}, {-1, 11016, -25508});
}

TEST_CASE("csv: timestamps are seconds since 1970") {
  for (const char* time : {"2024-01-31 13:30", "2024-01-31T13:30:00Z", "2024-01-31 13:30:00 UTC",
                           "2024-01-31T14:30:00+01:00", "2024-01-31 08:00:00-0530",
                           "1/31/2024 1:30 PM", "31.01.2024 13:30:00"}) {
    check_csv_numbers({time}, {1706707800});
  }
  check_csv_numbers({"2024-01-31", "2024-01-31 12:00:00.25 am"}, {1706659200, 1706659200.25});
}

TEST_CASE("csv: the order of day and month is determined by the column or by the option") {
  check_csv_numbers({"01/02/2024", "13/02/2024"}, {19754, 19766});
  check_csv_numbers({"01/02/2024", "02/13/2024"}, {19724, 19766});
  check_csv_numbers({"01/01/2024"}, {19723});
  check_csv_doubt({"01/01/2024", "01/02/2024"}, {"'01/02/2024' on line 3", "date_order"});
  check_csv_numbers({"01/02/2024"}, {19754}, {.date_order = DateOrder::day_first});
  check_csv_numbers({"01/02/2024"}, {19724}, {.date_order = DateOrder::month_first});
  check_csv_doubt({"13/02/2024", "02/13/2024"}, {"line 2", "line 3"});
  check_csv_doubt({"13/02/2024"}, {"line 2", "date_order"}, {.date_order = DateOrder::month_first});
}

TEST_CASE("csv: two-digit years and impossible dates are doubtful") {
  check_csv_doubt({"31/01/24"}, {"'31/01/24' on line 2", "date_order"});
  check_csv_numbers({"31/01/24", "31/12/69"}, {19753, -1}, {.date_order = DateOrder::day_first});
  for (const char* odd : {"2023-02-29", "2024-13-01", "2024-00-10", "2024-01-00", "2024-04-31",
                          "2024-01-31x", "2024-01-31 25:00", "2024-01-31 9:00 CET", "soon"}) {
    check_csv_doubt({"2024-01-30", odd}, {odd, "line 3"});
    // A declared column is parsed as it is split, as are the later chunks of any other.
    check_csv_rejected(std::string("n;x\n1;2024-02-29\n1;") + odd + '\n', {odd, "line 3"},
                       {.types = {{"x", CsvType::date}}});
  }
}

}  // namespace mlr::test
