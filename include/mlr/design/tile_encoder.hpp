#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/design_layout.hpp>
#include <mlr/design/learned_design.hpp>
#include <mlr/design/row_selection.hpp>
#include <mlr/design/row_set.hpp>
#include <mlr/design/transforms/evaluator.hpp>
#include <mlr/design/variable_reader.hpp>
#include <mlr/solver/rows/tile.hpp>

namespace mlr::detail {

enum class RowUse {
  fit,      ///< Incomplete rows, rows of zero weight and rows outside the subset are dropped.
  predict,  ///< Every row is kept. There are no weights, and the response reads as 0.
};

/// Encodes rows as tiles; every fit and prediction goes through it. Reading does not allocate, and
/// consecutive rows of a plain column are not copied.
template <Scalar T>
class TileEncoder final : public TileReader<Working<T>> {
 public:
  using Real = Working<T>;

  /// The arguments must outlive this.
  MLR_NOINLINE TileEncoder(const LearnedDesign<T>& design, const DesignLayout& layout,
                           const std::vector<BasicColumn<T>>& columns, const KeptRows& kept,
                           RowUse use)
      : design_(design),
        layout_(layout),
        kept_(kept),
        use_(use),
        variable_list_(design.list_variables(use == RowUse::fit)),
        variables_({&design.formula, &columns},
                   {variable_list_.data(), design.variables.size() + (has_weights() ? 1 : 0)},
                   kept.rows.size()),
        columns_(layout.tile.dense + layout.tile.indicator_blocks.size()),
        scratch_(columns_.size() + 1, kept.rows.size()),
        codes_(layout.groupings.size()),
        code_scratch_(codes_.size() + 1, kept.rows.size()) {
    for (std::size_t g = 0; g < codes_.size(); ++g) codes_[g] = code_scratch_[g];
    if (!has_response()) std::fill_n(scratch_[layout.tile.response()], scratch_.stride(), Real{0});
  }

  /// In prediction, an unseen level or an infinite or undefined value is a DataError.
  MLR_NOINLINE Tile<Real> read(std::size_t first, std::size_t count) override {
    const RowBlock block = kept_.rows.block(first, count, indices_);
    count_ = count;
    const bool in_place = is_plain_ && block.indices == nullptr;
    if (in_place && in_place_row_) {
      advance_pointers(to_index(block.first) - to_index(*in_place_row_));
    } else {
      encode(block);
    }
    in_place_row_ = in_place ? std::optional(block.first) : std::nullopt;
    return {count,
            columns_,
            codes_,
            weights_,
            response_,
            offsets_,
            any_missing_ ? missing_.data() : nullptr};
  }

 private:
  bool has_response() const { return use_ == RowUse::fit && design_.terms.response.has_value(); }
  bool has_weights() const { return use_ == RowUse::fit && layout_.tile.weighted; }

  /// True if the tiles point into the frame's columns, and are not validated.
  bool is_plain() const {
    const auto is_single = [](const Term& term) { return term.variables.size() == 1; };
    return std::same_as<T, Real> && (use_ == RowUse::fit || kept_.check != RowCheck::full) &&
           design_.terms.offsets.empty() && std::ranges::all_of(design_.terms.terms, is_single) &&
           variables_.are_plain();
  }

  /// Moves a tile that points into the frame by `rows`, which is much faster than encoding it.
  void advance_pointers(Index rows) {
    const std::size_t pointer_count = columns_.size() - (has_response() ? 0 : 1);
    for (std::size_t j = 0; j < pointer_count; ++j) {
      if (columns_[j] != nullptr) columns_[j] += rows;
    }
    response_ = columns_.back();
    if (weights_ != nullptr) weights_ += rows;
  }

  void encode(const RowBlock& block) {
    variables_.read(block);
    if (use_ == RowUse::predict) {
      const bool checked = kept_.check == RowCheck::full || variables_.has_invalid_code();
      any_missing_ = checked && variables_.find_missing(missing_, /*include_numeric=*/true);
      if (any_missing_) variables_.zero_non_finite();
    }

    const std::vector<Term>& terms = design_.terms.terms;
    for (std::size_t g = 0; g < codes_.size(); ++g)
      write_cells(terms[layout_.groupings[g]], code_scratch_[g]);
    for (std::size_t t = 0; t < terms.size(); ++t) write_term(terms[t], layout_.terms[t]);
    write_response();
    if (has_weights()) weights_ = variables_.values(design_.variables.size()).data();
  }

  MLR_NOINLINE void write_cells(const Term& term, std::int32_t* cells) const {
    std::fill_n(cells, count_, 0);
    std::int32_t stride = 1;
    for (const std::size_t v : term.variables) {
      const DesignVariable<Real>& variable = design_.variables[v];
      if (!variable.is_categorical()) continue;
      const std::span<const Real> codes = variables_.values(v);
      if (!all_finite(codes)) {
        throw_error<DataError>(
            {"borrowed data under ", Quoted{variable.name}, " changed while in use"});
      }
      for (std::size_t i = 0; i < codes.size(); ++i)
        cells[i] += static_cast<std::int32_t>(codes[i]) * stride;
      stride *= static_cast<std::int32_t>(variable.size());
    }
  }

  /// One product of a term's numeric columns, in `out` if it must be computed. Null if it has none.
  const Real* compute_product(const Term& term, std::size_t product, Real* out) const {
    const Real* result = nullptr;
    for (const std::size_t v : term.variables) {
      const DesignVariable<Real>& variable = design_.variables[v];
      if (variable.is_categorical()) continue;
      const std::size_t width = variable.size();
      const std::span<const Real> x = variables_.values(v, product > 0 ? product % width : 0);
      if (product > 0) product /= width;
      if (result != nullptr) {
        for (std::size_t i = 0; i < x.size(); ++i) out[i] = result[i] * x[i];
      }
      result = result != nullptr ? out : x.data();
    }
    return result;
  }

  void write_term(const Term& term, const TermLayout& term_layout) {
    if (term_layout.grouping || term_layout.cells == 1) {
      for (std::size_t j = 0; j < term_layout.products; ++j) {
        const std::size_t column = term_layout.first_column + j;
        columns_[column] = compute_product(term, j, scratch_[column]);
      }
      return;
    }
    std::int32_t* const cells = code_scratch_[codes_.size()];
    write_cells(term, cells);
    const std::size_t count = count_;
    for (std::size_t j = 0; j < term_layout.products; ++j) {
      const Real* const values = compute_product(term, j, scratch_[columns_.size()]);
      for (std::size_t cell = 0; cell < term_layout.cells; ++cell) {
        Real* const out = scratch_[term_layout.raw_column(j, cell)];
        columns_[term_layout.raw_column(j, cell)] = out;
        std::array<Real, dense_level_limit> indicator{};  // A lookup avoids a branch.
        indicator[cell] = 1;
        for (std::size_t i = 0; i < count; ++i)
          out[i] = indicator[static_cast<std::size_t>(cells[i])];
        for (std::size_t i = 0; values != nullptr && i < count; ++i) out[i] *= values[i];
      }
    }
  }

  void write_response() {
    const std::size_t count = count_;
    offsets_ = nullptr;
    for (const std::size_t v : design_.terms.offsets) {
      const Real* const offset = variables_.values(v).data();
      Real* const sum = scratch_[*layout_.tile.constant];  // The constant needs no scratch.
      for (std::size_t i = 0; offsets_ != nullptr && i < count; ++i)
        sum[i] = offsets_[i] + offset[i];
      offsets_ = offsets_ != nullptr ? sum : offset;
    }
    const std::size_t column = layout_.tile.response();
    Real* const out = scratch_[column];
    columns_[column] = response_ =
        has_response() ? variables_.values(*design_.terms.response).data() : out;
    if (!has_response() || offsets_ == nullptr) return;
    for (std::size_t i = 0; i < count; ++i) out[i] = response_[i] - offsets_[i];
    columns_[column] = out;
  }

  const LearnedDesign<T>& design_;
  const DesignLayout& layout_;
  const KeptRows& kept_;
  RowUse use_;
  std::vector<const DesignVariable<Real>*> variable_list_;
  VariableReader<T> variables_;
  std::vector<const Real*> columns_;
  Scratch<Real> scratch_;
  std::vector<const std::int32_t*> codes_;
  Scratch<std::int32_t> code_scratch_;
  std::size_t count_ = 0;
  const Real* offsets_ = nullptr;
  const Real* response_ = nullptr;
  const Real* weights_ = nullptr;
  bool is_plain_ = is_plain();
  std::optional<std::size_t> in_place_row_;  ///< The last tile's first row, if it can be moved.
  bool any_missing_ = false;
  RowFlags missing_{};
  RowIndices indices_{};
};

}  // namespace mlr::detail
