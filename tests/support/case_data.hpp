#pragma once

#include <algorithm>
#include <sstream>
#include <string>

#include <mlr/csv/read_csv.hpp>

#include "support/files.hpp"

namespace mlr::test {

/// A frame from CSV text in which `;` separates the rows.
inline DataFrame frame_of(std::string text) {
  std::ranges::replace(text, ';', '\n');
  std::istringstream in(text);
  return read_csv(in);
}

/// Six rows on which many small cases are built.
inline DataFrame frame_a() {
  return frame_of("y,x,z,g;1,1,2,a;3,2,1,b;2,3,5,a;5,4,3,b;4,5,8,c;7,6,4,c");
}

inline const DataFrame& mtcars() {
  static const DataFrame cars = read_csv(project_file("examples/data/mtcars.csv"));
  return cars;
}

}  // namespace mlr::test
