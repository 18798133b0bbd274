#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ios>
#include <istream>
#include <optional>
#include <streambuf>
#include <string>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/csv/cells.hpp>
#include <mlr/csv/options.hpp>
#include <mlr/csv/row_boundary.hpp>
#include <mlr/csv/stream_io.hpp>

namespace mlr::detail::csv {

/// Splits a stream into chunks of whole rows. It goes through the stream's buffer, so the stream's
/// flags and exception mask neither matter nor change.
class Source {
 public:
  /// With `keep_text`, a stream that cannot seek is buffered in memory so that it can be read
  /// again.
  MLR_COLD Source(std::istream& in, const CsvOptions& options, bool keep_text)
      : buffer_(in.rdbuf()), last_line_(options.last_line) {
    if (!in) throw_error<DataError>({"the stream is not open, or has failed before"});
    start_ = get_position(*buffer_);
    if (start_) {
      if (const std::optional<std::streampos> end = seek_to_end(*buffer_)) {
        seek_to_start();
        size_ = static_cast<std::uint64_t>((std::max)(*end - *start_, std::streamoff{0}));
      }
    }
    keeps_text_ = keep_text && !size_;
    while (!at_end_ && buffered_.size() < max_csv_row_bytes && !has_sample(options)) {
      buffer_more(3 * buffered_.size() + 4096);
    }
    if (at_end_) size_ = buffered_.size();
  }

  /// The first lines, from which the layout is inferred.
  std::string head() const {
    const std::size_t last = at_end_ ? std::string::npos : buffered_.find_last_of("\r\n");
    return last == std::string::npos ? buffered_ + '\n' : buffered_.substr(0, last + 1);
  }

  /// Empty for a pipe. An estimate until the end is read, as offsets need not count bytes.
  std::optional<std::uint64_t> size() const { return size_; }
  std::uint64_t bytes_read() const { return position_ - carry_.size(); }
  bool is_exhausted() const { return is_exhausted_; }
  bool can_restart() const { return size_ || keeps_text_; }

  /// Makes the next chunk start at `offset`, which lies within the head.
  MLR_COLD void start_at(std::size_t offset) {
    if (position_ > buffered_.size()) {
      // No position can be computed in a text-mode stream, so the head is read again.
      seek_to_start();
      line_count_ = 0;
      last_byte_ = 0;
      at_end_ = false;
      const std::size_t head_size = buffered_.size();
      buffered_.clear();
      buffer_more(head_size);
    }
    position_ = (std::min)(offset, buffered_.size());
    carry_.clear();
    is_exhausted_ = false;
  }

  /// Fills `chunk` with the whole rows among about `bytes` bytes, ending with a line end. Only a
  /// row that exceeds the limit makes it longer than `max_csv_row_bytes`.
  MLR_COLD void read_next(std::string& chunk, std::size_t bytes, char separator) {
    std::size_t filled_size = carry_.size();
    std::size_t target_size = filled_size + bytes;
    if (at_end_ && position_ <= buffered_.size())
      target_size = (std::min)(target_size, filled_size + buffered_.size() + 1);
    chunk.resize((std::max)(filled_size, (std::min)(target_size, max_csv_row_bytes)));
    carry_.copy(chunk.data(), filled_size);
    carry_.clear();
    for (;; chunk.resize((std::min)(2 * filled_size, max_csv_row_bytes))) {
      filled_size += read(chunk.data() + filled_size, chunk.size() - filled_size);
      if (filled_size < chunk.size()) break;
      if (const std::size_t length = find_last_row_end(chunk, separator); length > 0) {
        append_text(carry_, std::string_view(chunk).substr(length));
        return chunk.resize(length);
      }
      if (filled_size == max_csv_row_bytes) break;
    }
    chunk.resize(filled_size);
    append_text(chunk, "\n");
    is_exhausted_ = true;
    if (size_) size_ = position_;
  }

 private:
  bool has_sample(const CsvOptions& options) const {
    constexpr std::size_t min_bytes = std::size_t{64} << 10;
    constexpr std::size_t min_lines = 8;
    if (buffered_.size() < min_bytes) return false;
    const std::size_t lines = count_line_ends(buffered_);
    return lines >= min_lines && lines - min_lines >= options.header_line.value_or(0);
  }

  void seek_to_start() {
    if (!seek_to(*buffer_, *start_))
      throw_error<DataError>({"the stream cannot seek back to its start"});
  }

  MLR_COLD void buffer_more(std::size_t bytes) {
    const std::size_t before = buffered_.size();
    buffered_.resize(before + bytes);
    buffered_.resize(before + read_stream(buffered_.data() + before, bytes));
  }

  std::size_t read(char* to, std::size_t bytes) {
    if (keeps_text_ && position_ + bytes > buffered_.size()) buffer_more(bytes);
    std::size_t count = 0;
    if (position_ < buffered_.size())
      count = buffered_.copy(to, bytes, static_cast<std::size_t>(position_));
    if (count < bytes) count += read_stream(to + count, bytes - count);
    position_ += count;
    return count;
  }

  MLR_NOINLINE std::size_t read_stream(char* to, std::size_t bytes) {
    if (at_end_) return 0;
    std::size_t count = read_fully(*buffer_, to, bytes);
    if (last_line_) count = truncate_at_last_line({to, count});
    at_end_ = count < bytes;
    return count;
  }

  std::size_t truncate_at_last_line(std::string_view text) {
    std::size_t length = 0;
    for (; length < text.size() && line_count_ < *last_line_; ++length) {
      const char c = text[length];
      if (c == '\r' || (c == '\n' && last_byte_ != '\r')) ++line_count_;
      last_byte_ = c;
    }
    return length;
  }

  std::streambuf* buffer_;
  std::optional<std::size_t> last_line_;
  std::optional<std::streampos> start_;
  std::optional<std::uint64_t> size_;
  bool keeps_text_ = false;
  std::string buffered_;  // The start of the stream; with `keeps_text_`, all that has been read.
  std::string carry_;     // The unfinished row after the last chunk.
  std::uint64_t position_ = 0;
  std::size_t line_count_ = 0;  // Counted only for `last_line_`.
  char last_byte_ = 0;
  bool at_end_ = false;
  bool is_exhausted_ = false;
};

}  // namespace mlr::detail::csv
