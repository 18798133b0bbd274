// Runs the named suites, or all of them, and prints the rows of a Markdown table.

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness.hpp"

int main(int argc, char** argv) {
  return bench::run([&] {
    std::vector<std::string> requested(argv + 1, argv + argc);
    bench::quick = std::erase(requested, "--quick") > 0;
    std::vector<const bench::Suite*> suites;
    std::vector<std::string> names;
    for (const bench::Suite* suite = bench::Suite::last; suite != nullptr; suite = suite->next) {
      suites.insert(suites.begin(), suite);
      names.insert(names.begin(), suite->name);
    }
    for (const std::string& name : requested.empty() ? names : requested) {
      const auto found = std::ranges::find(names, name);
      if (found == names.end()) {
        throw std::runtime_error("there is no suite " + name +
                                 mlr::detail::suggest_name(name, names));
      }
      suites[static_cast<std::size_t>(found - names.begin())]->body();
    }
  });
}
