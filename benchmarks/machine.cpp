// Dense fits against the hardware limit: memory bandwidth for narrow ones, and the multiply-add
// rate for wide ones. The ratio is the fraction of the limit that is reached.

#include <array>
#include <cstddef>
#include <utility>

#include <mlr/lm.hpp>

#include "harness.hpp"

namespace bench::machine {

using mlr::detail::SimdPolicy;
using mlr::detail::Vecs;

/// `count` multiply-adds in independent chains, of `numbers` or, if that is null, of a register.
struct LimitKernel {
  using Real = double;

  const double* numbers;
  std::size_t count;
  double* sums;

  template <SimdPolicy Simd>
  MLR_INLINE void run() const {
    constexpr std::size_t chains = 12;
    Vecs<Simd, chains> totals{};
    Vecs<Simd, 1> x;
    Simd::broadcast(x[0], sums[0]);
    const std::size_t length = count / chains;
    for (std::size_t i = 0; i + Simd::width <= length; i += Simd::width) {
      MLR_UNROLL
      for (std::size_t k = 0; k < chains; ++k) {
        if (numbers != nullptr) mlr::detail::load<Simd>(x[0], numbers + k * length + i);
        Simd::multiply_add(totals[k], x[0], x[0]);
        Simd::fence(totals[k]);
      }
    }
    mlr::detail::store_lane_sums<Simd, chains>(sums, totals);
  }
};

inline Job make_limit_job(const double* numbers, std::size_t count) {
  return [=] {
    const std::size_t cores = mlr::detail::count_available_cores();
    mlr::detail::parallel_for(cores, cores, [&](std::size_t part, std::size_t) {
      std::array<double, 12> sums{};
      mlr::detail::dispatch(
          mlr::detail::resolve_instruction_set(mlr::InstructionSet::best),
          LimitKernel{numbers != nullptr ? numbers + part * (count / cores) : nullptr,
                      count / cores, sums.data()});
      do_not_optimize(sums);
    });
    return 1.0;
  };
}

inline const Suite suite("machine", [] {
  for (const auto& [rows, predictors] :
       {std::pair{2'000'000, 5}, {1'000'000, 20}, {200'000, 200}, {50'000, 500}}) {
    const Problem problem(rows, predictors);
    const mlr::DataFrame data = problem.frame();
    const auto cells = mlr::detail::to_size(problem.x.size());
    const bool narrow = predictors <= 20;
    const auto times = time_jobs(
        {narrow ? make_limit_job(problem.x.data(), cells)
                : make_limit_job(nullptr, cells * mlr::detail::to_size(predictors + 2) / 2),
         [&] { return mlr::lm("y ~ .", data).rank() > 0 ? 1.0 : 0.0; }});
    report_ratio("lm, " + problem.shape(), narrow ? "reading the data" : "peak multiply-add rate",
                 times[0], times[1], 0);
  }
});

}  // namespace bench::machine
