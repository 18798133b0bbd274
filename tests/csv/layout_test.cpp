#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/csv/read_csv.hpp>

#include "csv/csv_text.hpp"

namespace mlr::test {

TEST_CASE("csv: every ordinary way of saving a table gives the same frame") {
  DataFrame expected;
  expected.add("y", {1.5, -2.0, 30.0}).add("x", {1, 2, 3}).add("g", {"a", "é b", "a"});
  for (const std::string text : {
           "y,x,g\n1.5,1,a\n-2,2,é b\n30,3,a\n",
           "y,x,g\n1.5,1,a\n-2,2,é b\n30,3,a",
           "y,x,g\r\n1.5,1,a\r\n-2,2,é b\r\n30,3,a\r\n",
           "y,x,g\r1.5,1,a\r-2,2,é b\r30,3,a\r",
           "y,x,g\r\n1.5,1,a\n-2,2,é b\r30,3,a\r\r\n",
           "\xEF\xBB\xBF\"y\",x,g\n1.5,1,a\n-2,2,é b\n30,3,a\n",
           "y;x;g\n1.5;1;a\n-2;2;é b\n30;3;a\n",
           "y;x;g\n1,5;1;a\n-2,0;2;é b\n30,0;3;a\n",
           "y\tx\tg\n1,5\t1\ta\n-2\t2\té b\n30\t3\ta\n",
           "y|x|g\n1.5|1|a\n-2|2|é b\n30|3|a\n",
           "  y   x  g\n1.5   1  a \n -2   2  \"é b\"\n 30   3  a\n",
           "y,x,g\n\"1,5\",1,a\n-2,2,é b\n30,3,a\n",
           "\"y\",\"x\",\"g\"\n\"1.5\",\"1\",\"a\"\n\"-2\",\"2\",\"é b\"\n\"30\",\"3\",\"a\"\n",
           "y , x , g \n 1.5 , 1 , a \n-2,\t2, \"é b\" \n30, 3, a\n",
           "\n\ny,x,g\n1.5,1,a\n\n  \n-2,2,é b\n,,\n30,3,a\n,,\n,\n\n",
           "y,x,g,\n1.5,1,a,\n-2,2,é b,\n30,3,a,\n",
           "y,x,g\n1.5,1,a,\n-2,2,é b,\n30,3,a,\n",
           "y,x,g,,\n1.5,1,a\n-2,2,é b\n30,3,a\n",
           "sep=;\ny;x;g\n1.5;1;a\n-2;2;é b\n30;3;a\n",
           "Sales report\n\ny,x,g\n1.5,1,a\n-2,2,é b\n30,3,a\n",
           "Sales, 2024\ny,x,g\n1.5,1,a\n-2,2,é b\n30,3,a\n",
           "Sales, by week, 2024;;\n;;\ny;x;g\n1,5;1;a\n-2;2;é b\n30;3;a\n",
           "\"Sales\" report\nRows:,3\ny,x,g\n1.5,1,a\n-2,2,é b\n30,3,a\n",
           "# Exported: 2021-03-13\n# By: a, b, c, d\ny,x,g\n1.5,1,a\n-2,2,é b\n30,3,a\n",
           "Values,,Groups\ny,x,g\n1.5,1,a\n-2,2,é b\n30,3,a\n",
       }) {
    CAPTURE(text);
    const DataFrame frame = read_csv_text(text);
    check_same_frame(frame, expected);
    CHECK(!frame.row_name_column());
  }
}

TEST_CASE("csv: a preamble above two columns is skipped, but no data row of words") {
  CHECK(read_csv_text("Report\ny,x\n1,2\n3,4\n").names() == std::vector<std::string>{"y", "x"});
  CHECK(read_csv_text("a,,c\nu,v,w\nx,y,z\n").names() == std::vector<std::string>{"a", "V2", "c"});
  CHECK(read_csv_text(",a,b\nr,v,w\ns,y,z\nt,1,2\n").rows() == 3);
  CHECK(read_csv_text("full name\nAnn Lee\nBo Chan\n").cols() == 1);
  CHECK(read_csv_text("name\nAnn\na|b\nBo\n").rows() == 3);
}

TEST_CASE("csv: a preamble is skipped above a header of years or dates") {
  const DataFrame frame = read_csv_text(
      "\"Source\",\"A table\",\n\n\"Updated\",\"2020-01-01\",\n\n"
      "\"Name\",\"Code\",\"2000\",\"2010\",\n\"A\",\"a\",\"1\",\"1\",\n\"B\",\"b\",\"2\",\"3\",\n"
      "\"C\",\"c\",\"3\",\"2\",\n\"D\",\"d\",\"4\",\"5\",\n");
  CHECK(frame.names() == std::vector<std::string>{"Name", "Code", "2000", "2010"});
  check_near(frame.numbers("2010"), {1, 3, 2, 5});
  CHECK(read_csv_text("Unit,cases\ng,h,1/22/20,1/23/20\na,b,1,\nc,d,3,4\n").rows() == 2);
  // Years above years are data, so these rows are too long for their header.
  check_csv_rejected("g,h\na,b,2000,2010\nc,d,1999,2005\n", {"line 2", "4 cells where 2"});
}

TEST_CASE("csv: a table above another is not skipped as a preamble") {
  const std::string second = "g,x,y\nd,4,5\ne,5,6\nf,6,8\nh,7,9\ni,8,9\n";
  const std::string text = "g,x\na,1\nb,2\nc,3\n" + second;
  check_csv_rejected(text, {"line 1:", "'g', 'x' starts", "'g', 'x', 'y' on line 5",
                            "last_line to 4", "header_line to 5"});
  check_near(read_csv_text(text, {.last_line = 4}).numbers("x"), {1, 2, 3});
  check_near(read_csv_text(text, {.header_line = 5}).numbers("x"), {4, 5, 6, 7, 8});
  for (const std::string first :
       {"g,x\na,1\n", "u,v\n1,a\n", "u,v\na,1\nb,NA\nc,3\n\n", "Report\nu\n1\n2\n",
        "s,t,u,v\na,b,c,d\na,b,c,e\n", "u,v,,\na,1,,\nb,2,,\n"}) {
    check_csv_rejected(first + second, {"a table with the columns", "another with 'g', 'x', 'y'"});
  }
  for (const std::string preamble :
       {"Rows,5\nColumns,3\n", "Site,Oslo\nYear,2020\n",
        "Site:,Oslo\nLatitude:,60\nLongitude:,11\n", "Source,survey\nUnit,kg\nNote,none\n"}) {
    CHECK(read_csv_text(preamble + second).rows() == 5);
  }
}

TEST_CASE("csv: R's row names have an empty, absent or 'rownames' header cell") {
  for (const std::string header : {"\"\",y,x\n", ",y,x\n", "y,x\n", "rownames,y,x\n"}) {
    const DataFrame frame = read_csv_text(header + "Fiat,1,2\nVolvo,3,4\n");
    CHECK(frame.names() == std::vector<std::string>{"rownames", "y", "x"});
    CHECK(frame.row_name(1) == "Volvo");
  }
  const DataFrame twice = read_csv_text(",rownames,y\n1,Fiat,2\n");
  CHECK(twice.names()[0] == "V1");
  CHECK(twice.row_name_column() == 0U);
}

TEST_CASE("csv: bare decimal commas between commas are not taken for row names") {
  check_csv_rejected("y,x\n7,1,5\n9,2,5\n", {"line 2", "3 cells where 2"});
  check_csv_rejected("x\n1,5\n2,5\n", {"line 2", "CsvOptions::separator"});
  check_near(read_csv_text("x\n1,5\n2,5\n", {.separator = ';'}).numbers("x"), {1.5, 2.5});
}

TEST_CASE("csv: the separator is the one that explains the rows, or is asked for") {
  CHECK(read_csv_text("mass, kg;height, m\n70,5;1,8\n60,5;1,6\n").names()[0] == "mass, kg");
  CHECK(read_csv_text("id,tags\n1,a|b\n2,c|d\n").names()[1] == "tags");
  check_csv_rejected("a,b;c\nd,e;f\n", {"','", "';'", "CsvOptions::separator"});
  CHECK(read_csv_text("a,b;c\nd,e;f\n", {.separator = ';'}).names()[0] == "a,b");
  CHECK(read_csv_text("a:b\n1:2\n", {.separator = ':'}).cols() == 2);
}

TEST_CASE("csv: a header of numbers is an error unless header_line is given") {
  check_csv_rejected("1.5,a\n2.5,b\n", {"line 1", "header_line"});
  check_near(read_csv_text("1.5,a\n2.5,b\n", {.header_line = 0}).numbers("V1"), {1.5, 2.5});
  check_near(read_csv_text("0,1\n2,3\n", {.header_line = 1}).numbers("1"), {3});
  check_near(read_csv_text("a,b\n\"\ny,x\n1,2\n", {.header_line = 3}).numbers("x"), {2});
  check_near(read_csv_text("Title\nland,2023,2024\nA,1,2\nB,3,4\n").numbers("2024"), {2, 4});
}

TEST_CASE("csv: malformed rows are rejected with their line") {
  check_csv_rejected("y,x\n1,2\n3\n5,6\n", {"line 3", "1 cell where 2"});
  check_csv_rejected("y;x\n1;2\n\n3;4;5\n5;6\n", {"line 4", "3 cells where 2"});
  check_csv_rejected("y;x;z\n1;2\n3;4;5;6\n", {"line 2", "';'"});
  check_csv_rejected("y,g\r\n1,\"a\r\nb\"\r\n2,c\r\n3\r\n", {"line 5"});
  check_csv_rejected("y,x\n1,2,\n3,4,5\n5,6,\n", {"line 2"});
  check_csv_rejected("y,g\n1,a\n2,\"b\n3,c\n", {"line 3", "never closed"});
  check_csv_rejected("y,g\n1,\"a\n2,\"b\"\n", {"line 2", "closing quote"});
  check_csv_rejected("\"y,g\n1,a\n", {"line 1", "never closed"});
  check_csv_rejected("\"y\" \"t\"\n1 2\n2 2024-01-31 13:30\n3 4\n", {"line 3", "3 cells where 2"});
  check_csv_rejected("", {"empty"});
  check_csv_rejected(" \n,,\n", {"empty"});
  check_csv_rejected("y\n1\n", {"empty from line 9"}, {.header_line = 9});
}

TEST_CASE("csv: a row of totals is an error unless last_line is given") {
  const std::string text = "g,y\r\na,1\r\nb,2\r\nTotal,3\r\n";
  check_csv_rejected(text, {"line 4", "last_line to 3"});
  CHECK(read_csv_text(text, {.last_line = 3}).rows() == 2);
  CHECK(read_csv_text(text, {.last_line = 4}).rows() == 3);
  CHECK(read_csv_text(text + "Source: \"a survey", {.last_line = 3}).rows() == 2);
  CHECK(read_csv_text("g,y\nmen,1\nTotal,3\nmen,2\nTotal,5\n").rows() == 4);
}

TEST_CASE("csv: invalid options and too many columns are rejected") {
  check_csv_rejected("y\n1\n", {"separator"}, {.separator = '"'});
  check_csv_rejected("y\n1\n", {"decimal"}, {.decimal = ';'});
  check_csv_rejected("y\n1\n", {"last_line"}, {.last_line = 0});
  check_csv_rejected(std::string(max_csv_columns, ',') + "a\n", {"line 1", "100000 columns"});
}

}  // namespace mlr::test
