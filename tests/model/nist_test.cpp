#include "support/nist.hpp"

#include <string>

#include <mlr/lm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/synthetic_problem.hpp"

namespace mlr::test {

TEST_CASE("NIST's certified values are met as closely as doubles allow" * needs_shared_files()) {
  for (const NistProblem& problem : nist_problems) {
    const NistSet nist(shared_file("data/nist"), problem.name);
    for (const InstructionSet set : runnable_instruction_sets()) {
      INFO(std::string(problem.name), ", variant ", static_cast<int>(set));
      const LinearModel m = lm(problem.formula, nist.data, {.instruction_set = set});
      CHECK(m.rank() == std::ssize(nist.estimates));
      CHECK(worst_digits(m.coefficients(), nist.estimates) >= problem.limit - 0.5);
      CHECK(worst_digits(m.std_errors(), nist.errors) >= problem.error_digits);
      CHECK(correct_digits(m.sigma(), nist.sigma) >= problem.error_digits);
      CHECK(correct_digits(m.r_squared(), nist.r_squared) >= problem.error_digits);
    }
    CHECK(lm(problem.formula, nist.data, {.method = Method::qr}).rank() ==
          std::ssize(nist.estimates));
  }
}

}  // namespace mlr::test
