#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/csv/layout.hpp>
#include <mlr/csv/options.hpp>
#include <mlr/csv/totals_row.hpp>
#include <mlr/data/data_frame.hpp>

namespace mlr::detail::csv {

template <Scalar T>
struct Batch {
  /// A factor has the levels that occur in this batch, and the doubt that all rows so far raise.
  BasicDataFrame<T> frame;
  std::uint64_t bytes_read = 0;
};

struct ReaderOptions {
  /// Whether to buffer all of a stream that cannot seek, so that `restart` works on it.
  bool keep_text = false;
  /// 0 derives the size from that of the file's cells, which bounds the memory of a batch.
  std::size_t chunk_bytes = 0;
};

class Source;
struct ColumnFormat;
struct ParseTask;
template <Scalar T>
class Chunk;
template <Scalar T>
class ColumnReader;

/// Reads CSV in batches of bounded size, which do not depend on the number of threads. The
/// chunks of a batch are parsed in parallel; then the columns infer their formats in parallel; then
/// chunks that were parsed under another format are parsed again.
///
/// Each column has the format that the rows so far imply. If a later row changes the values of rows
/// that were already returned, the batches stop and `restart_reason` says why; after `restart` all
/// formats are final. The constructor and the calls that read throw DataError for invalid input.
template <Scalar T>
class Reader {
 public:
  /// `in` must outlive the reader.
  Reader(std::istream& in, CsvOptions options, const ReaderOptions& reader_options = {});
  ~Reader();

  /// Every column's name, and which has the row names, with no rows and no types.
  const BasicDataFrame<T>& header() const { return header_; }

  /// The length of the text in bytes, unless it comes from a pipe.
  std::optional<std::uint64_t> size() const;

  /// Replaces `CsvOptions::columns`, before the first batch. No cell's value depends on it.
  void select_columns(std::span<const std::string> names);

  /// The next rows. Empty after the last batch, and while a restart is needed. The last batch,
  /// which may have no rows, has the final doubts.
  std::optional<Batch<T>> read_next();

  /// Why the batches so far are invalid, and the options that would prevent it; else empty.
  const std::string& restart_reason() const { return restart_reason_; }

  /// Infers the formats from the rest of the file, and returns to its first row. Throws DataError
  /// for a pipe, unless `keep_text` was set.
  void restart();

  /// All rows in one frame, in place of any call to `read_next`.
  BasicDataFrame<T> read_all();

 private:
  static constexpr std::size_t chunks_per_batch = 16;
  static constexpr std::size_t cells_per_chunk = 16384;

  static BasicDataFrame<T> make_header(const Layout& layout);
  std::span<Chunk<T>> chunks();
  std::size_t count_batch_rows();

  /// An overestimate from the current batch: memory that is never touched costs nothing.
  std::size_t estimate_row_count();

  /// Runs the tasks with at most one thread for each `cells_per_chunk` of their `cell_count`.
  void run_tasks(std::size_t task_count, std::size_t cell_count,
                 FunctionRef<void(std::size_t, std::size_t)> run) const;

  /// Reads a batch. False at the end of the text, and while a restart is needed.
  bool advance();

  void rewind();
  void read_batch();

  /// Infers provisional formats, so that the other chunks usually need to be parsed only once.
  void infer_from_first_chunk();

  std::vector<ParseTask> make_tasks() const;

  /// Each worker reads a chunk under the lock, and parses it while it is still in its cache.
  void load_chunks(std::size_t max_chunk_count);

  void check_chunks();

  /// Interprets the chunks and updates every format. True if that of a selected column has changed.
  bool infer_formats(std::size_t first_line);

  /// Throws if the change contradicts a declared type. Sets `restart_reason_` if it affects rows
  /// before `first_line`.
  void check_format_change(const ColumnReader<T>& column, const ColumnFormat& old,
                           std::size_t first_line);

  /// The text of converted cells is not recorded, so a change of format needs another parse.
  void parse_stale_chunks();

  void append_batch(std::size_t expected_rows);

  /// The rows that were appended since the last call.
  BasicDataFrame<T> take_frame();

  CsvOptions options_;
  std::unique_ptr<Source> source_;
  Layout layout_;
  BasicDataFrame<T> header_;
  std::vector<ColumnReader<T>> columns_;
  std::vector<std::size_t> selected_;  ///< Indices into `columns_`, in the order of the result.
  std::vector<Chunk<T>> chunks_;
  std::size_t chunk_bytes_ = 0;
  std::size_t chunk_count_ = 0;
  std::size_t appended_row_count_ = 0;
  std::size_t next_line_ = 0;
  std::size_t last_row_line_ = 0;
  TotalLabelCount totals_;
  bool has_seen_all_ = false;
  std::string restart_reason_;
};

}  // namespace mlr::detail::csv

#if !defined(MLR_COMPILED)
#include <mlr/csv/impl/reader.ipp>
#endif
