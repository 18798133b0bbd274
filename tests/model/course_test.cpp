#include <sstream>
#include <string>

#include <mlr/lm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/synthetic_problem.hpp"

namespace mlr::test {

TEST_CASE("the course models print R's summaries byte for byte, by every method" *
          needs_shared_files()) {
  std::istringstream models(file_text(shared_file("course/models.tsv")));
  int count = 0;
  for (std::string number, file, formula;
       std::getline(models, number, '\t') && std::getline(models, file, '\t') &&
       std::getline(models, formula);
       ++count) {
    const DataFrame data = read_csv(shared_file("data") / file);
    for (const Method method : every_method()) {
      INFO("model ", number, ", method ", static_cast<int>(method));
      const std::string text = printed(lm(formula, data, {.method = method}).summary());
      CHECK(text.substr(text.find("Residuals:")) ==
            file_text(shared_file("course") / (number + ".txt")));
    }
  }
  CHECK(count == 11);
}

}  // namespace mlr::test
