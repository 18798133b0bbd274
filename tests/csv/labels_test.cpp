#include <string>
#include <utility>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/csv/read_csv.hpp>

#include "csv/csv_text.hpp"

namespace mlr::test {

TEST_CASE("csv: only empty cells and bare NA are missing among labels") {
  const Column column = read_csv_column({"EU", "\"NA\"", "NA", "", "null", "AS", "5\" nail"});
  CHECK(format_csv_cells(column) == std::vector<std::string>{"label EU", "label NA", "?", "?",
                                                             "label null", "label AS",
                                                             "label 5\" nail"});
  CHECK(column.levels() == std::vector<std::string>{"5\" nail", "AS", "EU", "NA", "null"});
}

TEST_CASE("csv: TRUE and FALSE in any case are logical") {
  CHECK(format_csv_cells(read_csv_column({"TRUE", "false", "True", "NA"})) ==
        std::vector<std::string>{"is TRUE", "is FALSE", "is TRUE", "?"});
  check_csv_plain_labels({"TRUE", "FALSE", "maybe"});
  check_csv_plain_labels({"F", "T"});
}

TEST_CASE("csv: labels that hold digits are ordinary labels") {
  check_csv_plain_labels({"18-24", "25-34", "65+"});
  check_csv_plain_labels({"1st", "2nd", "3rd"});
  check_csv_plain_labels({"C3", "D1", "Group 2", "Mar-2018"});
  check_csv_plain_labels({"cook", "nurse", "911"});
}

TEST_CASE("csv: two spellings of one label are doubtful") {
  check_csv_doubt({"used", "new", "USED"}, {"'USED' on line 4", "'used' on line 2"});
  for (const char* variant :
       {"KÖLN süd", "\" Köln Süd\"", "Köln\u00A0Süd", "Köln Süd.", "Ｋöln Süd"}) {
    check_csv_doubt({"Köln Süd", variant}, {"line 3", "'Köln Süd' on line 2"});
  }
}

TEST_CASE("csv: composed and decomposed spellings of one label are doubtful") {
  // Each second spelling is canonically equivalent to the first, by Python's unicodedata.
  for (const auto& [composed, decomposed] : {std::pair("Café", "Cafe\u0301"),
                                             {"Łódź", "Ło\u0301dz\u0301"},
                                             {"Việt", "Vie\u0323\u0302t"},
                                             {"Việt", "Viê\u0323t"},
                                             {"Αθήνα", "Αθη\u0301να"},
                                             {"Алтай", "Алтаи\u0306"},
                                             {"ガス", "カ\u3099ス"},
                                             {"서울", "\u1109\u1165\u110B\u116E\u11AF"}}) {
    check_csv_doubt({composed, "other", decomposed}, {"line 4", "line 2", "Unicode normalisation"});
  }
  check_csv_doubt({"école", "E\u0301cole"}, {"line 3", "letter case"});
  check_csv_plain_labels(
      {"cote", "côte", "cote\u0301", "cotè", "co\u0302te\u0301", "q\u0301", "q"});
  check_csv_plain_labels({"a×b", "a÷b", "서우", "\u1109\u1165\u110B\u116E\u11AF"});
}

TEST_CASE("csv: a declared type is obeyed, or the cell that breaks it is shown") {
  const Column codes = read_csv_column({"01", "1", "a", "A"}, {.types = {{"X", CsvType::factor}}});
  CHECK(codes.levels() == std::vector<std::string>{"01", "1", "a", "A"});
  CHECK(codes.doubt() == "");
  check_csv_numbers({"1970-01-02"}, {86400}, {.types = {{"x", CsvType::timestamp}}});
  CHECK(read_csv_column({"NA"}, {.types = {{"x", CsvType::logical}}}).type() ==
        ColumnType::logical);
  for (const CsvType type : {CsvType::numeric, CsvType::logical, CsvType::date}) {
    check_csv_rejected("n;x\n1;\n2;2024-01-31 9:00\n", {"column 'x'", "line 3"},
                       {.types = {{"x", type}}});
  }
  check_csv_rejected("n;x\n1;1.580\n", {"'1.580' on line 2", "decimal"},
                     {.types = {{"x", CsvType::numeric}}});
  check_csv_rejected("price\n1\n", {"did you mean 'price'"}, {.types = {{"prize"}}});
}

}  // namespace mlr::test
