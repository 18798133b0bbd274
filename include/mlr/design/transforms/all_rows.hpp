#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <mlr/design/transforms/column_statistics.hpp>
#include <mlr/design/transforms/labels.hpp>
#include <mlr/design/transforms/training_rows.hpp>

namespace mlr::detail {

/// The distinct values that the arguments of factor() and similar functions have taken, by source
/// text.
template <Scalar Real>
struct FoundLevels {
  std::map<std::string, std::vector<Real>> numbers;
  std::map<std::string, std::vector<std::string>> labels;  ///< Or the spellings of numbers.
};

/// The reductions of RowPool in terms of `gather`, and the levels of earlier batches. A fit of one
/// frame uses only the base class, and so does not compile this.
template <Scalar T>
class AllRows : public RowPool<T> {
 public:
  using Real = Working<T>;

  /// Only in a stream: the levels of its earlier rows. Learning adds those of the current rows.
  FoundLevels<Real>* earlier = nullptr;

  /// An all-gather: the concatenation of `local` from every process.
  virtual std::vector<long double> gather(const std::vector<long double>& own) = 0;

  bool is_stream() const final { return earlier != nullptr; }

  long double pool_total(long double own) final {
    long double total = 0;
    for (const long double part : gather({own})) total += part;
    return total;
  }

  ValueSummary<Real> pool_sums(const ValueSummary<Real>& own) final {
    const std::vector<long double> parts = gather(
        {static_cast<long double>(own.count), own.lowest, own.highest, own.shift, own.total});
    ValueSummary<Real> all;
    for (const long double* part = parts.data(); part != parts.data() + parts.size(); part += 5) {
      if (part[0] == 0) continue;
      if (all.count == 0) all.shift = all.lowest = all.highest = static_cast<Real>(part[3]);
      all.count += static_cast<std::size_t>(part[0]);
      all.lowest = (std::min)(all.lowest, static_cast<Real>(part[1]));
      all.highest = (std::max)(all.highest, static_cast<Real>(part[2]));
      all.total += part[4] + part[0] * opaque(part[3] - all.shift);
    }
    return all;
  }

  std::vector<Real> pool_distinct(const std::vector<Real>& own) final {
    std::vector<Real> all;
    for (const long double value : gather({own.begin(), own.end()}))
      all.push_back(static_cast<Real>(value));
    sort_distinct(all);
    return all;
  }

  void add_earlier_numbers(const std::string& source, std::vector<Real>& numbers,
                           std::vector<std::string>& spellings) final {
    numbers = add_distinct(earlier->numbers[source], numbers);
    if (!spellings.empty() || earlier->labels.contains(source))
      spellings = add_labels(earlier->labels[source], spellings);
  }

  void add_earlier_labels(const std::string& source, std::span<const std::string> possible,
                          std::vector<std::string>& labels) final {
    labels = intersect_labels(possible, add_labels(earlier->labels[source], labels));
  }
};

}  // namespace mlr::detail
