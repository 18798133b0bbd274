#include <array>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include <mlr/data/data_frame.hpp>

#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE_TEMPLATE("a frame takes lists, containers and Eigen vectors", T, float, double,
                   long double) {
  const Eigen::Matrix<double, 2, 3> block{{1, 2, 3}, {4, 5, 6}};
  BasicDataFrame<T> frame;
  frame.add("list", {1.5, 2.5})
      .add("ints", {1, 2})
      .add("flags", {true, false})
      .add("words", {"b", "a"})
      .add("array", std::array<long, 2>{7, 8})
      .add("linked", std::list<float>{9, 10})
      .add("bits", std::vector<bool>{false, true})
      .add("eigen", block.col(1) * 2)
      .add("row", block.row(1).head(2));
  check_near(frame["list"].values(), {1.5, 2.5});
  check_near(frame["ints"].values(), {1, 2});
  check_near(frame["array"].values(), {7, 8});
  check_near(frame["linked"].values(), {9, 10});
  check_near(frame.numbers("eigen"), {4, 10});
  check_near(frame.numbers("row"), {4, 5});
  CHECK(frame["flags"].type() == ColumnType::logical);
  CHECK(frame["bits"].label(1) == "TRUE");
  CHECK(frame["words"].levels() == std::vector<std::string>{"a", "b"});
  CHECK(frame["words"].label(0) == "b");
}

TEST_CASE("a braced list may mix integers and decimals") {
  DataFrame frame;
  frame.add("x", {1, 2.5, na});
  check_near(frame.numbers("x"), {1, 2.5, na});
}

TEST_CASE("moved and borrowed numbers are not copied") {
  std::vector<double> moved{1, 2};
  Eigen::VectorXd eigen = Eigen::VectorXd::Ones(2);
  std::vector<double> lent{3, 4};
  const double* moved_memory = moved.data();
  const double* eigen_memory = eigen.data();
  DataFrame frame;
  frame.add("a", std::move(moved)).add("b", std::move(eigen)).borrow("c", lent);
  CHECK(frame["a"].values().data() == moved_memory);
  CHECK(frame["b"].values().data() == eigen_memory);
  CHECK(frame["a"].owned().values().data() == moved_memory);
  const Column copy = frame["c"].owned();
  lent[0] = 5;
  CHECK(frame["c"].values()[0] == 5);
  CHECK(copy.values()[0] == 3);
}

TEST_CASE("an empty optional is missing") {
  DataFrame frame;
  frame.add("n", std::vector<std::optional<int>>{1, std::nullopt})
      .add("s", std::vector<std::optional<std::string>>{std::nullopt, "NA"});
  CHECK(frame["n"].is_missing(1));
  CHECK(frame["s"].is_missing(0));
  CHECK_FALSE(frame["s"].is_missing(1));
}

TEST_CASE("text levels have one order under every locale") {
  DataFrame frame;
  frame.add("g", {"B", "é", "b", "10", "_x", "a", "2", "Ab"});
  CHECK(frame["g"].levels() == std::vector<std::string>{"_x", "10", "2", "a", "Ab", "b", "B", "é"});
}

TEST_CASE("rows and columns can be selected") {
  DataFrame frame;
  frame.add("id", {"p", "q", "r"}).add("x", {1, 2, 3}).add("y", {4, 5, 6}).set_row_names("id");
  CHECK(frame.select({"y", "x"}).names() == std::vector<std::string>{"y", "x"});
  CHECK(frame.select({"y", "x"}).row_name(2) == "3");
  CHECK(frame.select({"y", "id"}).row_name(2) == "r");
  check_near(frame.take({2, 2, 0}).numbers("y"), {6, 6, 4});
  check_near(frame.head(2).numbers("x"), {1, 2});
  CHECK(frame.filter([](std::size_t row) { return row == 1; }).row_name(0) == "q");
  check_near(frame.filter(frame.numbers("x").array() > 1).numbers("y"), {5, 6});
  check_near(frame.filter(std::vector<bool>{true, false, true}).numbers("y"), {4, 6});
  check_near(frame.set("y", {7, 8, 9}).numbers("y"), {7, 8, 9});
}

TEST_CASE("a name matches exactly, or else alone when case is ignored") {
  const Column one = Column::numeric({1});
  const DataFrame frame({"Weight", "ab", "AB", "twin", "twin"}, {one, one, one, one, one});
  CHECK(frame.position("weight") == 0);
  CHECK(frame.position("AB") == 2);
  check_throws<DataError>([&] { frame.position("Ab"); }, {"'Ab'", "column 2", "column 3"});
  check_throws<DataError>([&] { frame.position("twin"); }, {"'twin'", "rename"});
  check_throws<DataError>([&] { frame.position("wieght"); }, {"did you mean 'Weight'"});
}

TEST_CASE("a column that does not fit is rejected and the frame is unchanged") {
  DataFrame frame;
  frame.add("x", {1, 2, 3});
  check_throws<DataError>([&] { frame.add("y", {1, 2}); }, {"'y' has 2 rows", "'x' has 3"});
  check_throws<DataError>([&] { frame.add("x", {4, 5, 6}); }, {"already", "set()"});
  check_throws<DataError>([&] { frame.add("m", Eigen::MatrixXd::Ones(3, 2)); }, {"matrix"});
  check_throws<DataError>([&] { frame.take({3}); }, {"index 3"});
  check_throws<DataError>([] { Column::factor({0, 2}, {"a", "b"}); }, {"row 2", "code 2"});
  check_throws<DataError>([] { Column::factor({0}, {"b", "a", "b"}); }, {"'b'", "twice"});
  CHECK(frame.cols() == 1);
}

TEST_CASE("names are found by the same rules in a frame of 100,000 columns") {
  constexpr std::size_t count = 100'000;
  const Column one = Column::numeric({1});
  DataFrame frame;
  for (std::size_t i = 0; i < count; ++i) frame.add("x" + std::to_string(i), one);
  std::size_t correct_count = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string number = std::to_string(i);
    if (frame.find("x" + number) == i && frame.find("X" + number) == i) ++correct_count;
  }
  CHECK(correct_count == count);
  CHECK_FALSE(frame.contains("x100000"));
  check_throws<DataError>([&] { frame.add("x7", one); }, {"already"});
  DataFrame copy = frame;
  copy.set("X7", {2}).set("x8", {3});
  CHECK(copy.position("X7") == count);
  CHECK(copy.numbers("x8")[0] == 3);
  CHECK(frame.position("X7") == 7);

  std::vector<std::string> names(count, "twin");
  names[5] = "ab";
  names[70] = "AB";
  const DataFrame duplicates(names, std::vector<Column>(count, one));
  CHECK(duplicates.position("AB") == 70);
  check_throws<DataError>([&] { duplicates.position("Ab"); }, {"column 6 and column 71"});
  check_throws<DataError>([&] { duplicates.position("twin"); }, {"column 1 and column 2;"});
}

TEST_CASE("many levels are sorted as few are") {
  std::vector<std::string> sorted;
  for (const char* stem : {"", "_", "10", "2", "a", "Ab", "b", "b_long_shared_part_", "é"}) {
    for (const char* end : {" ", " 0", " 1", " 9", " a", " A", " aa", " z", " é"}) {
      sorted.push_back(std::string("id-") + stem + end);
    }
  }
  std::vector<std::string> shuffled(sorted.size());
  for (std::size_t i = 0; i < sorted.size(); ++i) shuffled[i] = sorted[i * 7 % sorted.size()];
  const Column column = make_column<double>(shuffled);
  CHECK(column.levels() == sorted);
  for (std::size_t row = 0; row < shuffled.size(); ++row) CHECK(column.label(row) == shuffled[row]);
}

}  // namespace mlr::test
