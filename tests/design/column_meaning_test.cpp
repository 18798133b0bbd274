#include <cmath>
#include <string>

#include <mlr/lm.hpp>
#include <mlr/online.hpp>

#include "support/column_cases.hpp"

// Expected coefficients are R's.
namespace mlr::test {

TEST_CASE("only a column of exactly its name hides a constant") {
  const std::string text =
      "y,t,b,PI;1,1,TRUE,2;3,2,FALSE,5;2,3,TRUE,3;5,4,FALSE,7;4,5,FALSE,4;7,6,TRUE,6";
  DataFrame frame = frame_of(text);
  check_near(lm("y ~ I(b == T)", frame).coefficients(), {4, -2.0 / 3});
  check_near(fit_csv_rows("y ~ I(b == T)", text).coefficients(), {4, -2.0 / 3});
  check_near(lm("y ~ sin(2*pi*t/6)", frame).coefficients(), {11.0 / 3, -5 / std::sqrt(12.0)});
  CHECK(lm("y ~ I(PI * T) + I(PI * t)", frame).rank() == 3);
  CHECK(lm("I(y * pi) ~ .", frame).coefficient_names().back() == "PI");
  frame.add("T", {0, 1, 0, 1, 1, 0});
  check_near(lm("y ~ I(1 - T)", frame).coefficients(), {4, -2.0 / 3});
}

TEST_CASE("as.numeric gives the numbers that a column's labels spell") {
  const CsvOptions as_factor{.types = {{"z", CsvType::factor}}};
  const DataFrame frame = read_rows<double>("z,y;10,10;20,20;100,100;5,5", as_factor);
  for (const char* formula : {"y ~ as.numeric(z)", "y ~ as.integer(z)"}) {
    check_near(lm(formula, frame).coefficients(), {0, 1}, 1e-10, 1);
    check_near(StreamingLm(formula).add(frame).fit().predict(frame_of("z;20;50")), {20, 50});
  }
  CHECK(lm("y ~ as.numeric(factor(z))", frame).coefficients()[1] == Near{-9.5});
  check_throws<DataError>(
      [&] { lm("y ~ as.numeric(z)", read_rows<double>("z,y;10,1;20,2;<5,3", as_factor)); },
      {"'<5' among numbers", "as.numeric(factor(z))"});
}

TEST_CASE("a factor reduced to one level by missing values names their columns") {
  const std::string text = "y,g,a,b,c;1,p,1,4,NA;2,p,2,1,1;3,p,4,2,1;4,q,NA,NA,1;5,r,3,NA,1";
  check_throws<DataError>(
      [&] { lm("y ~ .", frame_of(text)); },
      {"'g' has only the level 'p'", "in 2 rows that missing values removed: 'b' in 2, 'a' in 1"});
  check_throws<DataError>([&] { fit_csv_rows("y ~ .", text); },
                          {"Missing values removed 3 of 5 rows"});
}

TEST_CASE("the loans file names the columns that only joint applications have" *
          needs_shared_files()) {
  const DataFrame loans = read_csv(shared_file("data/loans.csv"));
  check_throws<DataError>([&] { lm("interest_rate ~ .", loans); },
                          {"has only the level", "'annual_income_joint' in"});
}

}  // namespace mlr::test
