#pragma once

#include <ostream>

#include <mlr/lm.hpp>

namespace calls {

template <class... Results>
void print_each(std::ostream& out, mlr::Format format, const Results&... results) {
  (out << ... << results);
  (out << ... << to_string(results, format));
}

}  // namespace calls
