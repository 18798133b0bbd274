#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include <mlr/covariance/cluster_index.hpp>
#include <mlr/covariance/cluster_keys.hpp>
#include <mlr/covariance/cluster_sums.hpp>
#include <mlr/covariance/leverage_adjustment.hpp>
#include <mlr/covariance/sandwich_builder.hpp>

namespace mlr::detail {

/// Receives the fitted rows of a batch, and the number of rows that this process read before it.
template <Scalar T>
using DesignBatchVisitor = FunctionRef<void(const DesignRows<T>&, std::size_t)>;

/// The sums of clusters that may span batches and processes, and so are kept until the end of the
/// pass: u_g in raw columns; or for a leverage adjustment, Z'e and then Z'Z.
template <Scalar T>
class BatchClusterSums {
 public:
  using Real = Working<T>;

  /// `keys` are the cluster options to intersect. `scores` must outlive this.
  BatchClusterSums(const ScoreFunction<Real>& scores, std::vector<std::string> keys, int power)
      : scores_(scores),
        keys_(std::move(keys)),
        power_(power),
        width_(power > 0 ? scores.rank() * (scores.rank() + 1) : scores.raw_size()),
        index_(keys_[0], width_),
        sums_(width_) {}

  /// Groups the rows as a frame's are, so that only one key for each cluster is looked up.
  void add_batch(const DesignRows<T>& rows, RowIdMap get_row_id) {
    std::vector<KeyColumn<T>> columns;
    for (const std::string& key : keys_)
      std::ranges::move(get_key_columns(rows, key), std::back_inserter(columns));
    const RowPartition local = partition_rows(columns, rows.kept());
    std::vector<std::size_t> clusters(local.count());
    NumberBuffer buffer;
    for (std::size_t g = 0; g < local.count(); ++g) {
      const std::size_t row = rows.original_row(local.last_row[g]);
      ClusterEntry entry{.last_row = get_row_id(local.last_row[g])};
      for (const auto& [name, column] : columns)
        entry.append_key(get_key_text(column, row, buffer), column.is_numeric());
      clusters[g] = index_.find_or_add(entry);
    }
    const auto get_sum = [&](std::size_t row) { return sums_[clusters[local.group_of_row[row]]]; };
    if (power_ > 0) return accumulate_moments(rows, get_sum);
    scores_.accumulate(rows, get_sum, [](std::size_t) {});
  }

  /// The meat of the batches of all `processes`.
  Meat<Real> compute_meat(const Communicator& processes) && {
    if (processes.process_count > 1) sum_over_processes(processes);
    require_two_clusters(keys_[0], index_.size());
    if (power_ > 0) return compute_adjusted_meat();
    ScoreProducts<Real> products(width_, scores_.options().instruction_set);
    for (std::size_t g = 0; g < index_.size(); ++g) products.add(sums_[g]);
    products.flush();
    return {scores_.whiten_products(products), {}, index_.size()};
  }

 private:
  void accumulate_moments(const DesignRows<T>& rows, FunctionRef<Real*(std::size_t)> get_sum) {
    const std::size_t rank = scores_.rank();
    std::vector<Real> row(rank + 1);  // e_i and then z_i.
    scores_.for_each_tile(rows, [&](TileCursor<Real>& cursor) {
      std::array<Real, tile_rows> values;
      const Real* const z = scores_.bread()(cursor, values.data());
      scores_.write_residuals(cursor, values.data());
      for (std::size_t i = 0; i < cursor.rows(); ++i) {
        row[0] = values[i];
        for (std::size_t k = 0; k < rank; ++k) row[k + 1] = z[k * tile_stride + i];
        Real* sum = get_sum(cursor.first() + i);
        for (const Real entry : row) {
          const Real factor = entry * scores_.get_weight(cursor, i);
          for (std::size_t k = 0; k < rank; ++k) *sum++ += factor * row[k + 1];
        }
      }
    });
  }

  void sum_over_processes(const Communicator& processes) {
    std::pair local(std::exchange(index_, {keys_[0], width_}),
                    std::exchange(sums_, ClusterSums<Real>(width_)));
    processes.all_gather(std::move(local), [&](auto& part) {
      for (std::size_t g = 0; g < part.first.size(); ++g) {
        Real* const sum = sums_[index_.find_or_add(part.first[g])];
        std::transform(sum, sum + width_, part.second[g], sum, std::plus());
      }
    });
  }

  Meat<Real> compute_adjusted_meat() {
    AdjustedClusterScores<Real> adjusted(scores_, index_.size(), power_);
    const Index rank = to_index(scores_.rank());
    Matrix<Real> score(rank, 1);
    Matrix<Real> hat(rank, rank);
    for (std::size_t g = 0; g < index_.size(); ++g) {
      std::copy_n(sums_[g], rank, score.data());
      std::copy_n(sums_[g] + rank, rank * rank, hat.data());
      adjusted.add_cluster(hat, score, nullptr, index_[g].last_row);
    }
    return adjusted.compute_meat();
  }

  const ScoreFunction<Real>& scores_;
  std::vector<std::string> keys_;
  int power_;
  std::size_t width_;
  ClusterIndex index_;
  ClusterSums<Real> sums_;
};

/// `compute_sandwich` for rows in batches. `read_batches` visits each non-empty batch of this
/// process. Every one of `processes` must call it, and each gets the same result.
template <Scalar T>
Sandwich<Working<T>> compute_batch_sandwich(FunctionRef<void(DesignBatchVisitor<T>)> read_batches,
                                            const Communicator& processes,
                                            const ScoreFunction<Working<T>>& scores,
                                            const SandwichOptions& options) {
  const std::size_t count = processes.process_count;
  const auto for_each_batch = [&](auto visit) {
    read_batches([&](const DesignRows<T>& rows, std::size_t row_offset) {
      visit(rows, [&](std::size_t row) {
        return (row_offset + rows.original_row(row)) * count + processes.process_index;
      });
    });
  };
  const auto get_row_name = [&](std::size_t id) {
    return count == 1 ? concat({id + 1}) : concat({id / count + 1, " of rank ", id % count});
  };
  const auto compute_meat = [&](Clustering clustering) {
    std::vector<std::string> keys;
    if (clustering != Clustering::second) keys.push_back(options.cluster);
    if (clustering != Clustering::first) keys.push_back(options.second_cluster);
    BatchClusterSums<T> sums(scores, std::move(keys), options.leverage_power());
    for_each_batch([&](const DesignRows<T>& rows, RowIdMap ids) { sums.add_batch(rows, ids); });
    return std::move(sums).compute_meat(processes);
  };
  return SandwichBuilder<Working<T>>({processes, for_each_batch, get_row_name, compute_meat},
                                     scores, options)
      .build();
}

}  // namespace mlr::detail
