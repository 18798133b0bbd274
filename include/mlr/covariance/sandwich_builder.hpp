#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/communicator.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/core/text.hpp>
#include <mlr/covariance/covariance.hpp>
#include <mlr/covariance/heteroskedastic.hpp>
#include <mlr/covariance/newey_west.hpp>
#include <mlr/covariance/sandwich.hpp>

namespace mlr::detail {

/// Which robust covariance to compute, and the counts in its small-sample factor.
struct SandwichOptions {
  Covariance type = Covariance::hc1;  ///< `classical` stands for the default, HC1.
  std::string cluster{};              ///< A column or an expression; empty for no clustering.
  std::string second_cluster{};       ///< Needs `cluster`.
  std::optional<int> lag{};           ///< For Newey-West; at least 0.
  std::size_t row_count = 0;          ///< n, over all batches and processes.
  std::size_t residual_df = 0;

  /// The power of (1 - leverage) that divides a squared residual.
  int leverage_power() const {
    if (type == Covariance::hc3) return 2;
    return type == Covariance::hc2 ? 1 : 0;
  }
};

/// The clusters of `cluster`, of `second_cluster`, or of both.
enum class Clustering { first, second, intersection };

/// Maps a row of the current batch to an identifier that is unique over batches and processes.
using RowIdMap = FunctionRef<std::size_t(std::size_t)>;

/// The rows of a frame, which is one batch, or of many batches.
template <Scalar Real>
struct SandwichRows {
  const Communicator& processes;
  /// One pass over the rows of this process, in order.
  FunctionRef<void(FunctionRef<void(const RowSource<Real>&, RowIdMap)>)> for_each_batch;
  FunctionRef<std::string(std::size_t)> get_row_name;        ///< From a row's identifier.
  FunctionRef<Meat<Real>(Clustering)> compute_cluster_meat;  ///< Over all processes.
};

/// Combines meats into the covariance that `options` select, with the default small-sample factors
/// of R's sandwich package. With n rows, G clusters and `residual_df` = n - k:
///
///   HC1: n / (n - k).
///   Clustered HC0: G / (G - 1).   Clustered HC1: G / (G - 1) (n - 1) / (n - k).
///   HC0, HC2, HC3, clustered HC2 and HC3, and Newey-West: 1.
///
/// Two-way clustering is M_1 + M_2 - M_12, where M_12 clusters by the intersection (Cameron,
/// Gelbach and Miller 2011, "Robust inference with multiway clustering").
///
/// Each meat takes one pass over the rows, and adds over batches and processes.
template <Scalar Real>
class SandwichBuilder {
 public:
  /// The arguments must outlive this.
  SandwichBuilder(const SandwichRows<Real>& rows, const ScoreFunction<Real>& scores,
                  const SandwichOptions& options)
      : rows_(rows),
        scores_(scores),
        options_(options),
        type_(options.type == Covariance::classical ? Covariance::hc1 : options.type),
        total_(Meat<Real>::make_zero(scores.rank())) {}

  Sandwich<Real> build() && {
    sandwich_.df = options_.residual_df;
    if (type_ == Covariance::newey_west) {
      add_newey_west();
    } else if (options_.cluster.empty()) {
      add_heteroskedastic();
    } else {
      add_clustered();
    }
    if (options_.residual_df == 0) {
      total_.matrix.setConstant(missing<Real>);
    } else if (!total_.unit_leverages.empty()) {
      sandwich_.warnings.push_back({WarningKind::leverage_one, describe_unit_leverages()});
    }
    sandwich_.meat = std::move(total_.matrix);
    for (auto& omitted : total_.unit_leverages)
      sandwich_.unknown.push_back(std::move(omitted.direction));
    return std::move(sandwich_);
  }

 private:
  std::string get_type_name() const {
    return concat(
        {"HC", static_cast<std::size_t>(type_) - static_cast<std::size_t>(Covariance::hc0)});
  }

  Real get_df_factor(std::size_t numerator) const {
    if (type_ != Covariance::hc1) return 1;
    return quotient(static_cast<Real>(numerator), static_cast<Real>(options_.residual_df));
  }

  Meat<Real> sum_over_processes(Meat<Real> local) {
    Meat<Real> sum = Meat<Real>::make_zero(scores_.rank());
    rows_.processes.all_gather(std::move(local), [&](const Meat<Real>& part) { sum.add(part); });
    return sum;
  }

  void add_heteroskedastic() {
    sandwich_.description = get_type_name();
    Meat<Real> local = Meat<Real>::make_zero(scores_.rank());
    rows_.for_each_batch([&](const RowSource<Real>& rows, RowIdMap get_row_id) {
      Meat<Real> part =
          ScoreWeightedRows<Real>(rows, scores_, options_.leverage_power()).compute_meat();
      for (auto& omitted : part.unit_leverages) omitted.row = get_row_id(omitted.row);
      local.add(part);
    });
    total_.add(sum_over_processes(std::move(local)), get_df_factor(options_.row_count));
  }

  /// The default lag is floor(4 (n / 100)^(2/9)), from Newey and West (1994), "Automatic lag
  /// selection in covariance matrix estimation".
  std::size_t choose_lag() const {
    const std::size_t n = options_.row_count;
    if (!options_.lag) {
      const double lag = 4 * std::pow(static_cast<double>(n) / 100, 2.0 / 9);
      return (std::min)(static_cast<std::size_t>(lag), n - 1);
    }
    const auto lag = static_cast<std::size_t>(*options_.lag);
    if (lag < n) return lag;
    throw_error<FitError>({"the lag is ", lag, ", but only ", n, " rows are fitted"});
  }

  /// The series is the rows of each process in turn.
  void add_newey_west() {
    const std::size_t lag = choose_lag();
    sandwich_.description = concat({"Newey-West, lag ", lag});
    ScoreWindows<Real> windows(scores_, lag);
    if (rows_.processes.process_count > 1) {
      // The first windows of a process start in the rows of earlier processes.
      ScoreWindows<Real> tail(scores_, lag);
      rows_.for_each_batch([&](const RowSource<Real>& rows, RowIdMap) { tail.skip_rows(rows); });
      std::size_t sender = 0;
      rows_.processes.all_gather(tail.get_scores(), [&](const std::vector<Real>& values) {
        if (sender++ < rows_.processes.process_index) windows.skip_scores(values);
      });
    }
    rows_.for_each_batch([&](const RowSource<Real>& rows, RowIdMap) { windows.add_rows(rows); });
    if (rows_.processes.process_index + 1 == rows_.processes.process_count)
      windows.add_trailing_windows();
    total_ = sum_over_processes({windows.compute_products()});
    total_.matrix /= static_cast<Real>(lag + 1);
  }

  /// Returns the number of clusters.
  std::size_t add_clustering(Clustering clustering, Real sign) {
    const Meat<Real> part = rows_.compute_cluster_meat(clustering);
    const auto count = static_cast<Real>(part.cluster_count);
    const Real factor = sign * count / (count - 1) * get_df_factor(options_.row_count - 1);
    total_.add(part, options_.leverage_power() > 0 ? sign : factor);
    return part.cluster_count;
  }

  void add_clustered() {
    const std::size_t first_count = add_clustering(Clustering::first, 1);
    sandwich_.description = concat(
        {get_type_name(), ", clustered by ", options_.cluster, " (", first_count, " clusters)"});
    sandwich_.df = first_count - 1;
    if (options_.second_cluster.empty()) return;
    const std::size_t second_count = add_clustering(Clustering::second, 1);
    sandwich_.description +=
        concat({" and ", options_.second_cluster, " (", second_count, " clusters)"});
    sandwich_.df = (std::min)(first_count, second_count) - 1;
    add_clustering(Clustering::intersection, -1);
  }

  MLR_COLD std::string describe_unit_leverages() const {
    constexpr std::size_t max_listed = 10;
    std::vector<std::size_t> row_ids;
    for (const auto& omitted : total_.unit_leverages) {
      if (row_ids.empty() || row_ids.back() != omitted.row) row_ids.push_back(omitted.row);
    }
    const auto get_name = [&](std::size_t i) { return rows_.get_row_name(row_ids[i]); };
    return concat({"The leverage is 1 in ", options_.cluster.empty() ? "" : "the cluster of ",
                   row_ids.size() == 1 ? "row " : "rows ",
                   join_first_items(row_ids.size(), max_listed, get_name), ", so the ",
                   get_type_name(), " errors that depend on it are undefined."});
  }

  const SandwichRows<Real>& rows_;
  const ScoreFunction<Real>& scores_;
  const SandwichOptions& options_;
  Covariance type_;
  Meat<Real> total_;
  Sandwich<Real> sandwich_;
};

}  // namespace mlr::detail
