#include <cstdint>
#include <random>
#include <vector>

#include <mlr/solver/gram/accumulator.hpp>

#include "support/checks.hpp"
#include "support/synthetic_problem.hpp"

namespace mlr::test {
namespace {

/// Integers in dense columns and in three indicator blocks, two of which share their codes. Weights
/// are squares, so every cross-product is an integer, of up to 60 bits.
class IntegerRows final : public detail::RowSource<double> {
 public:
  using Real = double;

  struct Reader final : detail::TileReader<double> {
    explicit Reader(const IntegerRows& rows) : source(&rows) {}

    const IntegerRows* source;
    std::vector<const double*> columns{};
    std::vector<const std::int32_t*> codes{};

    detail::Tile<double> read(std::size_t first, std::size_t count) override {
      columns.clear();
      for (const auto& column : source->columns_) {
        columns.push_back(column.empty() ? nullptr : column.data() + first);
      }
      codes = {source->codes_[0].data() + first, source->codes_[1].data() + first};
      return {count, columns, codes,
              source->layout_.weighted ? source->weights_.data() + first : nullptr};
    }
  };

  IntegerRows(std::size_t rows, std::size_t dense, bool weighted)
      : layout_{dense, 0, {{0, 5, false}, {0, 5, true}, {1, 3, false}}, weighted},
        columns_(dense + 3),
        codes_(2) {
    std::mt19937_64 random(rows);
    for (std::size_t i = 0; i < rows; ++i) {
      for (std::size_t j = 1; j < dense + 2; ++j) {
        if (j != dense) columns_[j].push_back(whole_number(random, 1 << 24));
      }
      codes_[0].push_back(static_cast<std::int32_t>(random() % 5));
      codes_[1].push_back(static_cast<std::int32_t>(random() % 3));
      weights_.push_back(weighted && random() % 2 == 0 ? 4 : 1);
    }
  }

  std::size_t rows() const override { return weights_.size(); }
  const detail::TileLayout& layout() const override { return layout_; }
  std::unique_ptr<detail::TileReader<double>> make_reader() const override {
    return std::make_unique<Reader>(*this);
  }

  std::int64_t compute_exact_product(std::size_t a, std::size_t b) const {
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < rows(); ++i) {
      sum += static_cast<std::int64_t>(weights_[i]) * get_raw_value(i, a) * get_raw_value(i, b);
    }
    return sum;
  }

 private:
  std::int64_t get_raw_value(std::size_t row, std::size_t column) const {
    std::size_t stored = column;
    if (column >= layout_.dense) {
      const std::size_t block = (column - layout_.dense) / 5;
      const auto level = static_cast<std::int32_t>((column - layout_.dense) % 5);
      if (codes_[block / 2][row] != level) return 0;
      stored = layout_.dense + block;
    }
    return columns_[stored].empty() ? 1 : static_cast<std::int64_t>(columns_[stored][row]);
  }

  detail::TileLayout layout_;
  std::vector<std::vector<double>> columns_;
  std::vector<std::vector<std::int32_t>> codes_;
  std::vector<double> weights_;
};

/// The largest error of a cross-product, relative to the norms of its two columns.
double measure_accumulation_error(const IntegerRows& rows, Arithmetic arithmetic,
                                  InstructionSet set) {
  detail::Scaling<double> scaling;
  scaling.resize(rows.layout().dense + 3);
  std::fill_n(scaling.scales.data(), rows.layout().dense + 3, 1.0);
  std::fill_n(scaling.shifts.data(), rows.layout().dense + 3, 0.0);
  detail::GramMatrix<double> gram;
  IntegerRows::Reader reader(rows);
  REQUIRE(
      detail::Accumulator<double>().accumulate(rows, reader, {&scaling, arithmetic, set, 1}, gram));
  CHECK(gram.weight_totals.rows == rows.rows());
  double max_error = 0;
  for (std::size_t a = 0; a < gram.size(); ++a) {
    for (std::size_t b = a; b < gram.size(); ++b) {
      const std::int64_t exact = rows.compute_exact_product(a, b);
      const detail::DoubleWord<double> expected(static_cast<double>(exact - exact % 1024),
                                                static_cast<double>(exact % 1024));
      const double norms = std::sqrt(gram(a, a).hi * gram(b, b).hi);
      max_error = std::max(max_error, std::abs((gram(a, b) - expected).hi) / std::max(norms, 1.0));
    }
  }
  return max_error;
}

}  // namespace

TEST_CASE("every kernel variant sums cross-products to its precision") {
  for (const auto& [rows, dense] :
       {std::pair<std::size_t, std::size_t>{1, 2}, {7, 3}, {256, 4}, {257, 9}, {1301, 14}}) {
    for (const bool weighted : {false, true}) {
      const IntegerRows source(rows, dense, weighted);
      for (const InstructionSet set : runnable_instruction_sets()) {
        INFO(source.rows(), " rows, weighted ", weighted, ", variant ", static_cast<int>(set));
        CHECK(measure_accumulation_error(source, Arithmetic::twice, set) < 1e-30);
        // The solver's error estimate rests on this figure.
        const auto assumed = detail::estimate_summation_error<double>(
            detail::tile_rows / detail::lane_count<double>(set));
        CHECK(measure_accumulation_error(source, Arithmetic::working, set) < 1.5 * assumed);
        CHECK(measure_accumulation_error(source, Arithmetic::householder, set) < 4e-15);
      }
    }
  }
}

}  // namespace mlr::test
