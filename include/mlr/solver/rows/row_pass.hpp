#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/core/parallel.hpp>
#include <mlr/solver/options.hpp>
#include <mlr/solver/rows/chunks.hpp>
#include <mlr/solver/rows/linear_form.hpp>
#include <mlr/solver/rows/packed_tile.hpp>

namespace mlr::detail {

/// One thread's position in a second pass over rows.
template <Scalar Real>
class TileCursor {
 public:
  TileCursor(const RowSource<Real>& source, InstructionSet set)
      : layout_(&source.layout()), set_(set), reader_(source.make_reader()) {}

  void move_to(std::size_t first, std::size_t count) {
    first_ = first;
    tile_ = reader_->read(first, count);
  }

  /// The source's index of the tile's first row.
  std::size_t first() const { return first_; }
  std::size_t rows() const { return tile_.rows; }
  const Tile<Real>& tile() const { return tile_; }

  template <Scalar T>
  void apply(const LinearForm<Real>& form, T* out) const {
    form.apply(*layout_, tile_, set_, out);
  }

  /// The tile, scaled and shifted, without its weights. Always pass the same `tile_scaling`.
  const PackedTile<Real>& pack(const Scaling<Real>& tile_scaling) {
    if (!prepared_) packed_.prepare(*layout_, tile_scaling, set_, layout_->dense);
    prepared_ = true;
    packed_.load({tile_.rows, tile_.columns, tile_.codes});
    return packed_;
  }

  /// Scratch space for columns that are `tile_stride` apart, kept from one tile to the next.
  Real* scratch(std::size_t columns) {
    scratch_.resize(columns * tile_stride);
    return scratch_.data();
  }

 private:
  const TileLayout* layout_;
  InstructionSet set_;
  std::unique_ptr<TileReader<Real>> reader_;
  std::size_t first_ = 0;
  Tile<Real> tile_;
  bool prepared_ = false;
  PackedTile<Real> packed_;
  Buffer<Real> scratch_;
};

/// Calls `visit` on every tile, in parallel if that is faster; with one thread, in the order of the
/// rows. `cost` is roughly the number of multiplications that it makes for each row.
template <Scalar Real>
void visit_tiles(const RowSource<Real>& source, const SolverOptions& options, std::size_t cost,
                 FunctionRef<void(TileCursor<Real>&)> visit) {
  const Chunks chunks(source.rows(), cost);
  const InstructionSet set = resolve_instruction_set(options.instruction_set);
  std::vector<std::unique_ptr<TileCursor<Real>>> cursors(chunks.workers(options.threads));
  parallel_for(chunks.count(), cursors.size(), [&](std::size_t chunk, std::size_t worker) {
    if (!cursors[worker]) cursors[worker] = std::make_unique<TileCursor<Real>>(source, set);
    chunks.for_each_tile(chunk, [&](std::size_t first, std::size_t count) {
      cursors[worker]->move_to(first, count);
      visit(*cursors[worker]);
    });
  });
}

MLR_INSTANTIATE(SOLVER, void visit_tiles(const RowSource<double>&, const SolverOptions&,
                                         std::size_t, FunctionRef<void(TileCursor<double>&)>));

}  // namespace mlr::detail
