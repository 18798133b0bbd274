#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/attributes.hpp>
#include <mlr/data/data_frame.hpp>
#include <mlr/design/design_options.hpp>
#include <mlr/design/design_spec.hpp>
#include <mlr/design/input_table.hpp>
#include <mlr/design/row_selection.hpp>
#include <mlr/design/tile_encoder.hpp>
#include <mlr/formula/formula.hpp>

namespace mlr::detail {

/// The range of a numeric column over the fitted rows. NaN if it has no value there.
template <Scalar T>
struct InputRange {
  std::string name{};
  T lowest = 0;
  T highest = 0;
};

/// A specification bound to the rows of a frame: a `RowSource`. It shares the frame's columns. A
/// reader points into it, so it must not move while one is in use.
template <Scalar T>
class DesignRows final : public RowSource<Working<T>> {
 public:
  using Real = Working<T>;
  using Spec = BasicDesignSpec<T>;

  MLR_NOINLINE DesignRows(std::shared_ptr<const Spec> spec, BoundColumns<T> columns, KeptRows kept,
                          RowUse use);

  MLR_NOINLINE DesignRows(const DesignRows&);
  MLR_NOINLINE DesignRows(DesignRows&&) noexcept;
  DesignRows& operator=(const DesignRows&);
  DesignRows& operator=(DesignRows&&) noexcept;
  MLR_NOINLINE ~DesignRows() override;

  /// Learns a design from `frame`, and selects the rows to fit. Throws as DesignMatrix does.
  MLR_NOINLINE static DesignRows learn(const BasicFormula<T>& formula,
                                       const BasicDataFrame<T>& frame,
                                       const DesignOptions& options = {},
                                       RowCheck check = RowCheck::full, int threads = 0);

  /// Binds `spec` to other rows, of which a refit may keep none. In prediction the reader validates
  /// the rows; with RowCheck::optimistic it passes on NaN and infinity in numeric variables.
  static DesignRows apply(std::shared_ptr<const Spec> spec, const BasicDataFrame<T>& frame,
                          RowUse use, RowCheck check = RowCheck::full, int threads = 0);

  std::size_t rows() const override { return kept_.rows.size(); }
  const TileLayout& layout() const override {
    return unweighted_ ? *unweighted_ : Access::layout(*spec_);
  }
  std::unique_ptr<TileReader<Real>> make_reader() const override;

  const Spec& spec() const { return *spec_; }
  const std::shared_ptr<const Spec>& shared_spec() const { return spec_; }

  Bindings<T> bindings() const { return {&spec_->formula(), &columns_.inputs}; }

  /// The frame's columns that are in use, in the types and units of the specification, and its row
  /// names, with all of its rows.
  const BasicDataFrame<T>& data() const { return columns_.frame; }
  std::size_t frame_rows() const { return kept_.rows.frame_rows(); }
  std::size_t dropped_as_missing() const { return kept_.dropped_as_missing; }

  /// True if every row was scanned, which is possible even with RowCheck::optimistic.
  bool fully_checked() const { return kept_.check == RowCheck::full; }

  std::size_t original_row(std::size_t i) const { return kept_.rows[i]; }
  std::vector<std::size_t> original_rows() const { return kept_.rows.to_vector(); }
  const RowSet& kept() const { return kept_.rows; }

  /// These rows, with any borrowed columns copied.
  DesignRows owned() &&;

  /// These rows under a design that has the same input numbers and no further inputs.
  DesignRows with_design(LearnedDesign<T> design) const;

  /// Only some of the kept rows.
  DesignRows with_rows(RowSet rows) const;

  /// Of each numeric column that prediction needs, over the kept rows. It takes a pass over them.
  std::vector<InputRange<T>> compute_input_ranges(int threads = 1) const;

 private:
  std::shared_ptr<const Spec> spec_;
  BoundColumns<T> columns_;
  KeptRows kept_;
  RowUse use_;
  std::optional<TileLayout> unweighted_;
};

}  // namespace mlr::detail

#include <mlr/design/impl/design_rows.hpp>
