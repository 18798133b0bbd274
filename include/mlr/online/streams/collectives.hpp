#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/communicator.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/model/lm_options.hpp>

namespace mlr::detail {

/// Exchanges among ranks, built on two collective operations so that mlr::compiled needs no MPI.
///
/// Every exchange starts with `synchronize_errors`, and a rank that fails makes that its next
/// call. So an error reaches all ranks, and none blocks.
class Collectives {
 public:
  int rank = 0;
  int size = 1;

  virtual ~Collectives() = default;

  /// Makes `processes` exchange through this, which must outlive it.
  void connect(Communicator& processes);

  /// Calls `action`. If it throws on any rank, throws the error of the lowest such rank on all.
  void run_synchronized(FunctionRef<void()> action);

 protected:
  /// Throws FitError for a nonzero status of a collective operation.
  void check_status(int status);

 private:
  enum class ErrorType { none, formula, data, fit };

  virtual int all_reduce_min(int value) = 0;
  virtual void broadcast(void* bytes, int count, int root) = 0;

  void all_gather(const std::string& local, FunctionRef<void(std::string_view)> visit);
  void broadcast_bytes(std::string& bytes, int root);
  void synchronize_errors(ErrorType type = ErrorType::none, const std::string& message = {});

  bool is_aborted_ = false;  ///< No further collective operation may be called.
};

/// Throws the same FitError in every process unless all have the arguments of the first. They would
/// otherwise exchange messages of different shapes.
void require_same_arguments(const Communicator& processes, int scalar_digits,
                            const std::string& formula, std::vector<std::string> function_names,
                            const LmOptions& options);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/online/streams/impl/collectives.ipp>
#endif
