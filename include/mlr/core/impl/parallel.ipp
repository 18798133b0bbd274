#pragma once

#include <algorithm>
#include <atomic>
#include <cassert>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#if defined(__linux__)
#include <sched.h>
#endif

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/core/parallel.hpp>

namespace mlr::detail {

MLR_NOINLINE MLR_DECL std::size_t count_available_cores() {
#if defined(__linux__)
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return static_cast<std::size_t>(CPU_COUNT(&allowed));
  }
#endif
  return (std::max)(1U, std::thread::hardware_concurrency());
}

MLR_DECL std::size_t choose_worker_count(int requested, std::size_t tasks) {
  if (tasks <= 1) return 1;
  return (std::min)(tasks,
                    requested > 0 ? static_cast<std::size_t>(requested) : count_available_cores());
}

MLR_NOINLINE MLR_DECL void parallel_for(std::size_t tasks, std::size_t workers,
                                        FunctionRef<void(std::size_t, std::size_t)> run) {
  std::atomic<std::size_t> next = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  std::size_t failed_task = tasks;
  const auto work = [&](std::size_t worker) {
    for (std::size_t task = next++; task < tasks; task = next++) {
      try {
        run(task, worker);
      } catch (...) {
        const std::scoped_lock lock(failure_mutex);
        if (task < failed_task) failure = std::current_exception();
        failed_task = (std::min)(failed_task, task);
        next = tasks;
      }
    }
  };
  std::vector<std::thread> threads;
  if (workers > 1) threads.reserve(workers - 1);
  for (std::size_t worker = 1; worker < workers; ++worker) {
    try {
      threads.emplace_back([&work, worker] { work(worker); });
    } catch (const std::exception&) {
      break;  // system_error or bad_alloc. The threads that did start take the remaining tasks.
    }
  }
  work(0);
  for (std::thread& thread : threads) thread.join();
  if (failure) std::rethrow_exception(failure);
}

MLR_NOINLINE MLR_DECL void ordered_reduce(
    std::size_t tasks, std::size_t workers,
    FunctionRef<void(std::size_t, std::size_t, std::size_t)> produce,
    FunctionRef<void(std::size_t)> merge) {
  assert(workers >= 1);
  const std::size_t slots = get_slot_count(workers);
  std::vector<char> ready(slots, 0);
  std::size_t merged = 0;
  std::size_t failed_task = tasks;
  std::mutex mutex;
  std::condition_variable progress;
  parallel_for(tasks, workers, [&](std::size_t task, std::size_t worker) {
    std::unique_lock lock(mutex);
    progress.wait(lock, [&] { return task < merged + slots || failed_task < task; });
    if (failed_task < task) return;
    try {
      lock.unlock();
      produce(task, worker, task % slots);
      lock.lock();
      for (ready[task % slots] = 1; ready[merged % slots] != 0; ++merged) {
        ready[merged % slots] = 0;
        merge(merged % slots);
      }
    } catch (...) {
      if (!lock.owns_lock()) lock.lock();
      failed_task = (std::min)(failed_task, task);
      progress.notify_all();
      throw;
    }
    progress.notify_all();
  });
}

}  // namespace mlr::detail
