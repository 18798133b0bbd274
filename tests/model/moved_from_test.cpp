#include <concepts>
#include <string>
#include <utility>
#include <vector>

#include <mlr/diagnostics.hpp>
#include <mlr/json.hpp>
#include <mlr/ols.hpp>
#include <mlr/online.hpp>

#include "support/batches.hpp"
#include "support/checks.hpp"

namespace mlr::test {
namespace {

/// Calls `check` on the source of a move construction, of a move assignment and of a self-move.
template <std::invocable Make, class Check>
void for_each_moved_from(Make make, Check check) {
  // NOLINTBEGIN(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
  auto source = make();
  {
    auto target = std::move(source);
    check(source);
    source = make();
    target = std::move(source);
  }
  check(source);
  source = make();
  auto& alias = source;
  source = std::move(alias);
  check(source);
  // NOLINTEND(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
}

template <std::invocable... Calls>
void check_moved_from_errors(Calls... calls) {
  (check_throws<Error>(calls, {"was moved from"}), ...);
}

}  // namespace

TEST_CASE("a moved-from frame is empty, and `.` omits no column once it is refilled") {
  const auto make_frame = [] {
    DataFrame frame;
    for (int j = 0; j < 40; ++j) frame.add("c" + std::to_string(j), {"p", "q"});
    return frame.set_row_names("c1");
  };
  for_each_moved_from(make_frame, [](DataFrame& frame) {
    CHECK(frame.cols() == 0);
    CHECK_FALSE(frame.row_name_column());
    frame.add("y", {1, 3, 2, 5, 4, 7}).add("x", {1, 2, 3, 4, 5, 6}).add("z", {2, 1, 5, 3, 8, 4});
    CHECK(lm("y ~ .", frame).coefficient_names() ==
          std::vector<std::string>{"(Intercept)", "x", "z"});
    for (int j = 0; j < 40; ++j) frame.add("c" + std::to_string(j), frame["x"]);
    CHECK(frame.position("C39") == 42);
  });
}

TEST_CASE("a moved-from column is empty") {
  for (const Column& column : {Column::numeric({1, 2}), Column::logical({0, 1}),
                               Column::factor({0, 1}, {"a", "b"}, true)}) {
    for_each_moved_from([&] { return column.take(std::vector<std::size_t>{1, 0}); },
                        [](const Column& moved) {
                          CHECK(moved.size() == 0);
                          CHECK(moved.values().empty());
                          CHECK_FALSE(moved.is_ordered());
                        });
  }
}

TEST_CASE("a moved-from formula throws") {
  const DataFrame rows = make_irregular_rows(40);
  for_each_moved_from([] { return Formula("y ~ x"); },
                      [&](const Formula& formula) {
                        check_moved_from_errors([&] { formula.text(); }, [&] { printed(formula); },
                                                [&] { return formula.update(". ~ . + z"); },
                                                [&] { lm(formula, rows); },
                                                [&] { StreamingLm{formula}; });
                      });
}

TEST_CASE("a moved-from model throws") {
  const DataFrame rows = make_irregular_rows(60);
  const auto make_model = [&] { return lm("y ~ x * g + z", rows, {.cluster = "firm"}); };
  const LinearModel valid = make_model();
  for_each_moved_from(make_model, [&](const LinearModel& model) {
    check_moved_from_errors(
        [&] { model.coefficients(); }, [&] { model.p_values(); }, [&] { model.coefficient(0); },
        [&] { model.coefficient("x"); }, [&] { model.vcov(); }, [&] { model.confint(); },
        [&] { model.sigma(); }, [&] { model.nobs(); }, [&] { model.f_test(); },
        [&] { model.summary(); }, [&] { model.predict(rows); }, [&] { model.residuals(); },
        [&] { model.weights(); }, [&] { model.row_indices(); }, [&] { model.refit(rows); },
        [&] { model.interpret(); }, [&] { model.equation(); }, [&] { model.warnings(); },
        [&] { anova(model); }, [&] { anova(valid, model); }, [&] { drop1(model); },
        [&] { influence(model); }, [&] { check_conditions(model); }, [&] { bootstrap(model); },
        [&] { to_json(model); }, [&] { LinearFit(model).options(); },
        [&] { BoundPredictor(model, {"x", "g", "z"}); });
  });
}

TEST_CASE("a moved-from design or predictor throws") {
  const DataFrame rows = make_irregular_rows(40);
  const LinearModel model = lm("y ~ x", rows);
  for_each_moved_from([&] { return DesignMatrix("y ~ x", rows); },
                      [&](const DesignMatrix& design) {
                        check_moved_from_errors([&] { lm(design); }, [&] { design.X(rows); },
                                                [&] { design.row_indices(); },
                                                [&] { design.to_frame(); },
                                                [&] { FixedDesign<>{design}; });
                      });
  for_each_moved_from([&] { return model.spec(); },
                      [](const DesignSpec& spec) {
                        check_moved_from_errors([&] { spec.response_name(); },
                                                [&] { spec.input_names(); });
                      });
  for_each_moved_from([&] { return BoundPredictor(model, {"x"}); },
                      [](BoundPredictor& predictor) {
                        check_moved_from_errors([&] { predictor(1.0); },
                                                [&] { predictor.code("x", "a"); },
                                                [&] { BoundPredictor{predictor}; });
                      });
}

TEST_CASE("a moved-from stream throws") {
  const DataFrame rows = make_irregular_rows(40);
  const auto make_stream = [&] {
    return StreamingLm("y ~ x").add(rows).add_row({{"y", 1.0}, {"x", 2.0}});
  };
  for_each_moved_from(make_stream, [&](StreamingLm& stream) {
    check_moved_from_errors([&] { stream.add(rows); },
                            [&] { stream.add_row({{"y", 1.0}, {"x", 2.0}}); },
                            [&] { stream.fit(); }, [&] { stream.rows(); }, [&] { stream.state(); },
                            [&] { make_stream().merge(stream); },
                            [&] { stream.merge(make_stream()); }, [&] { to_json(stream); });
  });
  for_each_moved_from([] { return RollingLm(1, {.window = 3}); },
                      [](RollingLm& window) {
                        check_moved_from_errors([&] { window.update({1.0}, 2); },
                                                [&] { window.sigma(); });
                      });
}

TEST_CASE("a moved-from fit of matrices throws") {
  const Matrix<double> x = Matrix<double>::Identity(30, 20);
  const Vector<double> y = Vector<double>::LinSpaced(30, 0, 1);
  for_each_moved_from([&] { return ols(x, y); },
                      [&](const OlsFit<>& fit) {
                        check_moved_from_errors([&] { fit.ok(); }, [&] { fit.std_errors(); },
                                                [&] { fit.residuals(x, y); });
                      });
  for_each_moved_from([&] { return FixedDesign(x); },
                      [&](const FixedDesign<>& design) {
                        check_moved_from_errors([&] { design.fit(y); },
                                                [&] { design.fit_each(y); });
                      });
  for_each_moved_from(
      [] { return OlsWorkspace(); },
      [&](OlsWorkspace<>& workspace) { check_moved_from_errors([&] { workspace.fit(x, y); }); });
}

}  // namespace mlr::test
