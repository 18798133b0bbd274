#include <array>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <ios>
#include <iostream>
#include <sstream>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#if defined(__unix__)
#include <csignal>

#include <pthread.h>
#include <unistd.h>
#endif

#include <doctest/doctest.h>

#include <mlr/csv/read_csv.hpp>
#include <mlr/online/streams/lm_csv.hpp>

#include "csv/csv_text.hpp"

namespace mlr::test {
namespace {

/// Rows with y = 2 x + 1, padded so that they reach far beyond the head of the stream.
std::string make_padded_rows(std::size_t row_count) {
  std::string text = "y,x,padding\n";
  for (std::size_t x = 0; x < row_count; ++x)
    text += std::to_string(2 * x + 1) + ',' + std::to_string(x) + ',' + std::string(99, 'p') + '\n';
  return text;
}

/// Throws on every seek, as a Boost.Iostreams filter does.
class ThrowingSeekBuffer : public std::stringbuf {
 public:
  using std::stringbuf::stringbuf;

 private:
  pos_type seekoff(off_type, std::ios::seekdir, std::ios::openmode) override {
    throw std::ios::failure("no random access");
  }
  pos_type seekpos(pos_type, std::ios::openmode) override {
    throw std::ios::failure("no random access");
  }
};

/// Turns CR LF into LF, while its offsets count the bytes of the file, as text mode on Windows
/// does.
class TextModeBuffer : public std::streambuf {
 public:
  explicit TextModeBuffer(const std::string& text) {
    for (const char c : text) file_ += c == '\n' ? std::string("\r\n") : std::string(1, c);
  }

 private:
  std::streamsize xsgetn(char* to, std::streamsize size) override {
    std::streamsize count = 0;
    for (; count < size && offset_ < file_.size(); ++offset_) {
      if (file_[offset_] != '\r') to[count++] = file_[offset_];
    }
    return count;
  }
  pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode mode) override {
    const std::size_t origin = from == std::ios::end ? file_.size() : offset_;
    return seekpos(offset + static_cast<off_type>(from == std::ios::beg ? 0 : origin), mode);
  }
  pos_type seekpos(pos_type position, std::ios::openmode) override {
    offset_ = static_cast<std::size_t>(position);
    return position;
  }

  std::string file_;
  std::size_t offset_ = 0;
};

/// Stops at a row boundary, and sets errno there in `failure_count` reads, as fread does.
class FailingReadBuffer : public std::stringbuf {
 public:
  FailingReadBuffer(int error, int failure_count)
      : std::stringbuf("y\n1\n2\n3\n4\n"), error_(error), failure_count_(failure_count) {}

 private:
  std::streamsize xsgetn(char* to, std::streamsize size) override {
    if (failure_count_-- <= 0) return std::stringbuf::xsgetn(to, size);
    errno = error_;
    return std::stringbuf::xsgetn(to, std::exchange(bytes_before_failure_, 0));
  }

  int error_;
  int failure_count_;
  std::streamsize bytes_before_failure_ = 6;
};

std::size_t count_rows_despite(int error, int failure_count) {
  FailingReadBuffer buffer(error, failure_count);
  std::istream in(&buffer);
  return read_csv(in).rows();
}

}  // namespace

TEST_CASE("csv: a stream that throws when asked to seek is read as a pipe is") {
  const std::string text = make_padded_rows(2000);
  ThrowingSeekBuffer for_frame(text + "oops,1,p\n");
  std::istream in(&for_frame);
  CHECK(read_csv(in).rows() == 2001);
  ThrowingSeekBuffer for_fit(text);
  in.rdbuf(&for_fit);
  check_near(lm_csv("y ~ x", in).coefficients(), {1, 2});
  ThrowingSeekBuffer ragged(text + "1\n");
  in.rdbuf(&ragged);
  check_throws<DataError>([&] { read_csv(in); }, {"line 2002"});
}

TEST_CASE("csv: a second pass over a text-mode stream reads every row once") {
  TextModeBuffer buffer(make_padded_rows(2000));
  std::istream in(&buffer);
  CsvProgress last;
  const LinearFit fit = lm_csv("y ~ I(x - mean(x))", in, {}, {}, [&](const CsvProgress& progress) {
    last = progress;
    return true;
  });
  CHECK(fit.nobs() == 2000);
  check_near(fit.coefficients(), {2000, 2});
  CHECK(last.pass > 1);
  CHECK(last.bytes_read == last.total_bytes);
}

TEST_CASE("csv: a short read is not the end of a stream, and a failed read is an error") {
  CHECK(count_rows_despite(0, 1) == 4);
  CHECK(count_rows_despite(EINTR, 50) == 4);
  CHECK(count_rows_despite(EAGAIN, 2) == 4);
  check_throws<DataError>([] { count_rows_despite(EAGAIN, 50); }, {"reading failed"});
  check_throws<DataError>([] { count_rows_despite(EIO, 1); }, {"reading failed"});
}

#if defined(__unix__)
TEST_CASE("csv: std::cin is read to its end while signals interrupt the read") {
  std::array<int, 2> pipe_ends{};
  REQUIRE(pipe(pipe_ends.data()) == 0);
  const int saved_stdin = dup(STDIN_FILENO);
  dup2(pipe_ends[0], STDIN_FILENO);
  struct sigaction action = {};  // Without SA_RESTART, a blocked read fails with EINTR.
  struct sigaction saved_action = {};
  action.sa_handler = [](int) {};
  sigaction(SIGALRM, &action, &saved_action);

  std::thread writer([output = pipe_ends[1], reader = pthread_self()] {
    for (const std::string_view rows : {"y\n1\n2\n", "3\n4\n"}) {
      if (write(output, rows.data(), rows.size()) < 0) break;
      for (int i = 0; i < 10; ++i) {
        std::this_thread::sleep_for(std::chrono::milliseconds(3));
        pthread_kill(reader, SIGALRM);
      }
    }
    close(output);
  });
  std::size_t row_count = 0;
  CHECK_NOTHROW(row_count = read_csv(std::cin).rows());
  writer.join();
  CHECK(row_count == 4);

  sigaction(SIGALRM, &saved_action, nullptr);
  dup2(saved_stdin, STDIN_FILENO);
  close(saved_stdin);
  close(pipe_ends[0]);
  std::clearerr(stdin);
}
#endif

}  // namespace mlr::test
