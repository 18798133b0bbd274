#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/design/design_matrix.hpp>
#include <mlr/design/design_rows.hpp>

#include "support/checks.hpp"

namespace mlr::test {
namespace {

using BoundRows = detail::DesignRows<double>;
using detail::RowCheck;
using detail::RowUse;

DataFrame make_rows_frame() {
  DataFrame data;
  data.add("y", {1, 3, 2, 5, 4, 7}).add("x", {1, 2, 3, 4, 5, 6}).add("w", {1, 2, 1, 2, 1, 0});
  return data.add("g", {"a", "b", "a", "b", "c", "d"}).add("m", {1.0, 2.0, 4.0, 3.0, na, 1.0});
}

std::vector<double> make_counting_values(std::size_t rows) {
  std::vector<double> values(rows);
  for (std::size_t i = 0; i < rows; ++i) values[i] = static_cast<double>(i);
  return values;
}

}  // namespace

TEST_CASE("plain columns reach the tile without a copy, and the offset is subtracted") {
  const DataFrame data = make_rows_frame();
  const BoundRows rows = BoundRows::learn("y ~ x + offset(w) - 1", data);
  const auto reader = rows.make_reader();
  const detail::Tile<double> tile = reader->read(2, 3);
  CHECK(tile.columns[0] == nullptr);
  CHECK(tile.columns[1] == data["x"].values().data() + 2);
  check_near(std::span(tile.columns[2], 3), {1, 3, 3});
  CHECK(rows.data().names() == std::vector<std::string>{"y", "x", "w"});
}

TEST_CASE("rows of zero weight are dropped before learning, and other rows after") {
  const auto centered = [](const DesignOptions& options) {
    return DesignMatrix("y ~ I(x - mean(x))", make_rows_frame(), options).X()(0, 1);
  };
  CHECK(centered({.weights = "w"}) == -2);
  CHECK(centered({.subset = "g != 'd'"}) == -2.5);
  CHECK(centered({.required = {"m"}}) == -2.5);
  CHECK(DesignMatrix("y ~ scale(log(x - 2))", make_rows_frame(), {.subset = "x > 2"}).X().rows() ==
        4);
}

TEST_CASE("only variables in use drop rows, and unused levels are dropped") {
  CHECK(BoundRows::learn("y ~ . - m", make_rows_frame()).rows() == 6);
  const BoundRows rows = BoundRows::learn("y ~ g + m", make_rows_frame(), {.weights = "w"});
  CHECK(rows.spec().variables()[1].levels() == std::vector<std::string>{"a", "b"});
  CHECK(rows.dropped_as_missing() == 1);
  const std::vector<detail::InputRange<double>> ranges = rows.compute_input_ranges();
  REQUIRE(ranges.size() == 1);
  CHECK(ranges[0].name == "m");
  CHECK(ranges[0].highest == 4);
  CHECK(BoundRows::learn("y ~ x", make_rows_frame(), {.subset = "m > 1"}).dropped_as_missing() ==
        1);
}

TEST_CASE("an error describes an invalid row") {
  DataFrame data = make_rows_frame();
  data.add("none", std::vector<double>(6, na)).add("signed", {1, 1, -2, 1, 1, 1});
  const auto learning = [&](const char* formula, const DesignOptions& options = {}) {
    return [&data, formula, &options] {
      BoundRows::learn(formula, data, options, RowCheck::optimistic);
    };
  };
  check_throws<DataError>(learning("y ~ m", {.missing = MissingRows::refuse}),
                          {"'m' is missing in row 5"});
  check_throws<DataError>(learning("y ~ m + none"), {"no row is complete", "'none'"});
  check_throws<DataError>(learning("y ~ x", {.weights = "signed"}), {"-2 in row 3"});
  check_throws<DataError>(learning("y ~ x", {.weights = "g"}), {"not numeric"});
  check_throws<DataError>(learning("y ~ x", {.subset = "x > 9"}), {"no row"});
  check_throws<FormulaError>(learning("y ~ x", {.subset = "x"}), {"true or false"});
  check_throws<DataError>(learning("y ~ g", {.subset = "g == 'a'"}), {"'g'", "only the level 'a'"});
  check_throws<DataError>([&] { BoundRows::learn("y ~ x", data.head(0)); }, {"no rows"});
  CHECK(BoundRows::learn("y ~ x", data, {.weights = "signed", .subset = "signed > 0"}).rows() == 5);
}

TEST_CASE("an optimistic check leaves numbers to the solver, and a full one finds every NaN") {
  constexpr std::size_t size = 300'001;  // Large enough for threads.
  std::vector<double> x = make_counting_values(size);
  std::vector<std::size_t> complete;
  for (std::size_t i = 0; i < size; ++i) {
    const bool gap =
        (i > 1000 && i < 3000) || (i > 5000 && i < 9000 && i % 7 == 0) || i == size - 1;
    if (gap) x[i] = na;
    if (!gap) complete.push_back(i);
  }
  DataFrame data;
  data.add("y", make_counting_values(size)).borrow("x", x);
  const BoundRows optimistic_rows = BoundRows::learn("y ~ x", data, {}, RowCheck::optimistic);
  CHECK_FALSE(optimistic_rows.fully_checked());
  CHECK(optimistic_rows.rows() == size);
  CHECK(BoundRows::learn("y ~ 1", data, {.required = {"x"}}, RowCheck::optimistic).rows() ==
        complete.size());

  const BoundRows rows = BoundRows::learn("y ~ x", data, {}, RowCheck::full, 3).owned();
  x[200'000] = x[100'000] = detail::infinity<double>;
  check_throws<DataError>([&] { BoundRows::learn("y ~ x", data, {}, RowCheck::full, 3); },
                          {"'x' is infinite in row 100001"});
  CHECK(rows.original_rows() == complete);
  CHECK(rows.original_row(1001) == 3000);
  const auto reader = rows.make_reader();
  std::vector<std::size_t> read;
  for (std::size_t first = 0; first < rows.rows(); first += 250) {
    const detail::Tile<double> tile =
        reader->read(first, std::min<std::size_t>(250, rows.rows() - first));
    for (std::size_t i = 0; i < tile.rows; ++i)
      read.push_back(static_cast<std::size_t>(tile.columns[1][i]));
  }
  CHECK(read == complete);
}

TEST_CASE("prediction keeps every row and rejects an unseen level") {
  const BoundRows fitted = BoundRows::learn("y ~ x + g", make_rows_frame(), {.weights = "w"});
  DataFrame fresh;
  fresh.add("x", {2.0, na, 3.0}).add("g", std::vector<std::optional<std::string>>{"c", "q", {}});
  for (const RowCheck check : {RowCheck::full, RowCheck::optimistic}) {
    const BoundRows rows = BoundRows::apply(fitted.shared_spec(), fresh, RowUse::predict, check);
    CHECK_FALSE(rows.layout().weighted);
    const auto reader = rows.make_reader();
    const detail::Tile<double> tile = reader->read(0, 3);
    CHECK(std::vector(tile.missing_rows, tile.missing_rows + 3) == std::vector{false, true, true});
    check_near(std::span(tile.columns[1], 3), {2, 0, 3});
    CHECK(tile.columns[4][0] == 1);
    CHECK(tile.columns[5][0] == 0);
  }
  const auto predicting = [&] {
    BoundRows::apply(fitted.shared_spec(), fresh, RowUse::predict).make_reader()->read(0, 3);
  };
  fresh.set("g", {"a", "a", "d"});
  check_throws<DataError>(predicting, {"'g'", "level 'd'", "row 3"});
  fresh.set("x", {"1", "2", "x"});
  check_throws<DataError>(predicting, {"'x' must hold numbers"});
  fresh = fresh.select({"g"});
  check_throws<DataError>(predicting, {"needs the column 'x'"});
}

TEST_CASE("numbers in new rows are read as the labels that they spell") {
  DataFrame data;
  data.add("k", {"4", "6", "8"});
  DataFrame fresh;
  fresh.add("k", {6});
  check_near(DesignMatrix("~ k", data).X(fresh).row(0), {1, 1, 0});
}

TEST_CASE("a refit drops incomplete rows but keeps the levels") {
  const BoundRows fitted = BoundRows::learn("y ~ g + m", make_rows_frame(), {.required = {"g"}});
  const BoundRows refit =
      BoundRows::apply(fitted.shared_spec(), make_rows_frame().take({4, 0, 2}), RowUse::fit);
  CHECK(refit.original_rows() == std::vector<std::size_t>{1, 2});
  CHECK(refit.layout().dense == 6);
  CHECK(BoundRows::apply(fitted.shared_spec(), make_rows_frame().take({4}), RowUse::fit).rows() ==
        0);
}

}  // namespace mlr::test
