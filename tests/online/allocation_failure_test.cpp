#include <atomic>
#include <concepts>
#include <cstddef>
#include <new>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include <mlr/ols.hpp>
#include <mlr/online.hpp>

#include "support/allocations.hpp"
#include "support/batches.hpp"

namespace mlr::test {
namespace {

/// Runs `action` on a fresh `make_state()` with its Nth allocation failing, for evenly spaced N,
/// and then `check(state, threw)`. Nothing but std::bad_alloc may be thrown, and nothing may leak.
template <std::invocable MakeState, class Action, class Check>
void for_each_allocation_failure(MakeState make_state, Action action, Check check,
                                 std::size_t max_trials = 100) {
  auto reference = make_state();
  const std::size_t allocation_count = count_allocations([&] { action(reference); });
  check(reference, false);
  const std::size_t stride = allocation_count / max_trials + 1;
  std::size_t exception_count = 0;
  for (std::size_t n = 1; n <= allocation_count; n += stride) {
    CAPTURE(n);
    const std::ptrdiff_t blocks_before = live_block_count;
    {
      auto state = make_state();
      bool threw = false;
      failing_allocation = total_allocation_count + n;
      try {
        action(state);
      } catch (const std::bad_alloc&) {
        threw = true;
      } catch (...) {
        failing_allocation = 0;
        throw;
      }
      failing_allocation = 0;
      exception_count += threw ? 1 : 0;
      check(state, threw);
    }
    const std::ptrdiff_t leaked_block_count = live_block_count - blocks_before;
    CHECK(leaked_block_count <= 0);
  }
  CHECK(exception_count > 0);
}

/// `compute` either throws or returns what it returns with enough memory.
template <std::invocable Compute>
void check_result_or_bad_alloc(Compute compute, std::size_t max_trials = 25) {
  const auto expected = compute();
  using Result = std::optional<decltype(compute())>;
  for_each_allocation_failure(
      [] { return Result(); }, [&](Result& result) { result = compute(); },
      [&](const Result& result, bool threw) { CHECK((threw || *result == expected)); }, max_trials);
}

/// If `update` throws, the stream is as it was, and repeating the call gives the usual result.
template <std::invocable MakeStream, std::invocable<StreamingLm&> Update>
void check_stream_update(MakeStream make_stream, Update update) {
  const StreamingLm initial = make_stream();
  StreamingLm updated = initial;
  update(updated);
  const Vector<double> expected = updated.fit().coefficients();
  const auto get_levels = [](const StreamingLm& stream) {
    const detail::Schema schema = detail::copy_stream_data(stream.state()).schema;
    std::vector<std::vector<std::string>> levels;
    levels.reserve(schema.columns.size());
    for (const auto& column : schema.columns) levels.push_back(column.levels);
    return levels;
  };
  const auto initial_levels = get_levels(initial);
  for_each_allocation_failure(
      make_stream, update,
      [&](StreamingLm& stream, bool threw) {
        if (threw) {
          CHECK(stream.rows() == initial.rows());
          CHECK((get_levels(stream) == initial_levels));
          update(stream);
        }
        check_same_numbers(stream.fit().coefficients(), expected);
      },
      40);
}

}  // namespace

TEST_CASE("a worker thread that cannot be allocated leaves its tasks to the others" *
          needs_allocation_failures()) {
  check_result_or_bad_alloc([] {
    std::atomic<std::size_t> sum = 0;
    detail::parallel_for(100, 4, [&](std::size_t task, std::size_t) { sum += task; });
    return sum.load();
  });
}

TEST_CASE("a threaded fit gives its result or bad_alloc" * needs_allocation_failures()) {
  const DataFrame rows = make_irregular_rows(80'000);
  const auto fit = [&](int threads) {
    return lm("y ~ x + g", rows, {.threads = threads}).std_errors();
  };
  REQUIRE(count_allocations([&] { fit(3); }) > count_allocations([&] { fit(1); }));
  check_result_or_bad_alloc([&] { return fit(3); }, 15);
}

TEST_CASE("bad_alloc leaves a workspace usable, and a fit that is assigned to as it was" *
          needs_allocation_failures()) {
  const Matrix<double> x = Matrix<double>::Identity(30, 12);
  const Vector<double> y = Vector<double>::LinSpaced(30, 1, 30);
  for_each_allocation_failure([] { return OlsWorkspace(); },
                              [&](OlsWorkspace<>& workspace) {
                                workspace.fit(x.leftCols(3), y);
                                workspace.fit(x, y);
                              },
                              [&](OlsWorkspace<>& workspace, bool) {
                                check_same_numbers(workspace.fit(x, y).coefficients(), y.head(12));
                              });

  const DataFrame rows = make_irregular_rows(60);
  const LinearModel small = lm("y ~ x", rows);
  const LinearModel large = lm("y ~ x * g", rows);
  for_each_allocation_failure(
      [&] { return LinearModel(small); }, [&](LinearModel& model) { model = large; },
      [&](const LinearModel& model, bool threw) {
        check_same_numbers(model.std_errors(), (threw ? small : large).std_errors());
      });
}

TEST_CASE("read_csv gives its result or bad_alloc" * needs_allocation_failures()) {
  const auto to_text = [](const DataFrame& frame) {
    std::ostringstream out;
    out.exceptions(std::ios::badbit);
    write_csv(frame, out, 3);
    return out.str();
  };
  const std::string text = to_text(make_irregular_rows(6000));
  check_result_or_bad_alloc([&] {
    std::istringstream in(text);
    return to_text(read_csv(in, {.threads = 3}));
  });
}

TEST_CASE("bad_alloc leaves a stream as it was" * needs_allocation_failures()) {
  const DataFrame rows = make_irregular_rows(120);
  const auto add_row = [](StreamingLm& stream, const char* g, const char* h, double k) {
    stream.add_row({{"y", 1.5}, {"x", 2.0}, {"g", g}, {"h", h}, {"k", k}});
  };
  StreamingLm first("y ~ x + g + h + factor(k)");
  StreamingLm second = first;
  first.add(slice_rows(rows, 0, 60));
  second.add(slice_rows(rows, 60, 120));
  const auto make_flushed = [&] { return first; };
  const auto make_buffered = [&] {
    StreamingLm stream = first;
    add_row(stream, "f", "west", 12);
    return stream;
  };
  check_stream_update(make_flushed, [&](StreamingLm& stream) { add_row(stream, "p", "q", 99); });
  check_stream_update(make_buffered, [&](StreamingLm& stream) { add_row(stream, "p", "q", 12); });
  check_stream_update(make_buffered, [&](StreamingLm& stream) { stream.add(rows); });
  check_stream_update(make_buffered, [&](StreamingLm& stream) { stream.merge(second); });
}

}  // namespace mlr::test
