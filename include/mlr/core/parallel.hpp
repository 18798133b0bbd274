#pragma once

#include <cstddef>

#include <mlr/core/config.hpp>
#include <mlr/core/function_ref.hpp>

namespace mlr::detail {

/// The cores that this process may use, which a scheduler may have set below the machine's.
std::size_t count_available_cores();

/// The number of workers for `tasks` tasks. A `requested` of 0 or less means every available core.
std::size_t choose_worker_count(int requested, std::size_t tasks);

/// Calls `run(task, worker)` for each task in [0, tasks), starting them in order. `worker` is below
/// `workers` and belongs to one thread, so it can index scratch space. The caller is worker 0. If
/// tasks throw, the exception of the earliest reaches the caller, as it would from a plain loop.
void parallel_for(std::size_t tasks, std::size_t workers,
                  FunctionRef<void(std::size_t, std::size_t)> run);

/// The number of partial results that `ordered_reduce` keeps at a time.
constexpr std::size_t get_slot_count(std::size_t workers) { return workers == 1 ? 1 : 2 * workers; }

/// Runs `produce(task, worker, slot)` in parallel and then `merge(slot)`, one at a time and in task
/// order, so that the result does not depend on the number of workers. Slots are below
/// `get_slot_count(workers)`, and one is not reused until it has been merged.
void ordered_reduce(std::size_t tasks, std::size_t workers,
                    FunctionRef<void(std::size_t, std::size_t, std::size_t)> produce,
                    FunctionRef<void(std::size_t)> merge);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/core/impl/parallel.ipp>
#endif
