#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/csv/reader.hpp>

#include "csv/csv_text.hpp"

namespace mlr::test {

namespace {

using CsvReader = detail::csv::Reader<double>;

DataFrame read_in_chunks(std::istream& in, std::size_t chunk_bytes,
                         const CsvOptions& options = {}) {
  return CsvReader(in, options, {.keep_text = true, .chunk_bytes = chunk_bytes}).read_all();
}

std::string repeat_csv_rows(const std::string& row, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += row;
  return text;
}

}  // namespace

TEST_CASE("csv: quotes and line ends are parsed correctly for every chunk size") {
  struct Spelling {
    const char* written;
    const char* label;
  };
  const std::vector<Spelling> spellings = {{"a", "a"},
                                           {"5\" b", "5\" b"},
                                           {"c\"", "c\""},
                                           {"\"d,\"", "d,"},
                                           {"\"\n1,e\n\"", "\n1,e\n"},
                                           {R"("""")", "\""},
                                           {" \"f\r\n\" ", "f\r\n"},
                                           {"\"g,\"\"\n\"\"\"", "g,\"\n\""},
                                           {"\",\"", ","}};
  const std::vector<std::string> line_ends = {"\n", "\r\n", "\r", "\n\n"};
  std::mt19937 random(1);
  std::string text = "g,h\n";
  std::vector<std::string> first;
  std::vector<std::string> second;
  for (int row = 0; row < 150; ++row) {
    const Spelling& a = spellings[random() % spellings.size()];
    const Spelling& b = spellings[random() % spellings.size()];
    text.append(a.written).append(",").append(b.written) += line_ends[random() % line_ends.size()];
    first.emplace_back(a.label);
    second.emplace_back(b.label);
  }
  DataFrame expected;
  expected.add("g", first).add("h", second);
  for (std::size_t bytes = 1; bytes < 60; bytes += 3) {
    CAPTURE(bytes);
    std::istringstream in(text);
    check_same_frame(read_in_chunks(in, bytes, {.threads = static_cast<int>(bytes % 4)}), expected);
  }
}

TEST_CASE("csv: the last row can decide how a whole column is read") {
  struct Case {
    const char* early;
    const char* late;
    const char* first_cell;
  };
  for (const Case& c :
       {Case{"1.580", "2,5", "1580"}, Case{"1,580", "2,5", "1.58"},
        Case{"1.580", "1", "label 1.580"}, Case{"007", "x", "label 007"}, Case{"7", "2,5", "7"},
        Case{"N/A", "x", "label N/A"}, Case{"", "TRUE", "?"},
        Case{"01/02/2024", "01/13/2024", "19724"}, Case{"1970-01-02", "1970-01-02 10:00", "86400"},
        Case{"1970-01-02 00:01", "1970-01-02", "86460"},
        Case{"1970-01-02", "x", "label 1970-01-02"}}) {
    CAPTURE(c.early);
    const std::string text =
        "n;x\n" + repeat_csv_rows(std::string("1;") + c.early + '\n', 200) + "1;" + c.late + '\n';
    for (const std::size_t bytes : {16U, 400U}) {
      CsvPipe pipe(text);
      const Column column = read_in_chunks(pipe, bytes)["x"];
      REQUIRE(column.size() == 201);
      CHECK((column.is_numeric() && !column.is_missing(0)
                 ? detail::format_general(column.values()[0])
                 : format_csv_cells(column)[0]) == c.first_cell);
      CHECK(format_csv_cells(column) == format_csv_cells(read_csv_text(text)["x"]));
    }
  }
}

TEST_CASE("csv: text far beyond the first lines is read again, from a file or a pipe") {
  const std::string text = "y,x\n" + repeat_csv_rows("1.5,1234567890123\n", 6000) + "2,oops\n";
  std::istringstream file(text + "notes\n");
  CsvPipe pipe(text);
  for (const DataFrame& frame : {read_in_chunks(file, 1000, {.last_line = 6002, .threads = 3}),
                                 read_in_chunks(pipe, 1000, {.threads = 1})}) {
    CHECK(frame.numbers("y").sum() == 9002);
    check_contains(std::string(frame["x"].doubt()), {"'oops' on line 6002"});
  }
  std::istringstream broken(text + "3\n" + text + "\xFF\n");
  check_throws<DataError>([&] { read_in_chunks(broken, 1000, {.threads = 4}); }, {"line 6003"});

  CsvPipe once(text);
  CsvReader reader(once, {}, {.chunk_bytes = 1000});
  while (reader.read_next()) continue;
  check_throws<DataError>([&] { reader.restart(); }, {"column 'x'", "pipe"});
}

TEST_CASE("csv: batches stop when a late row changes a format, and resume after a restart") {
  const std::string text = "g;y;x\n" + repeat_csv_rows("a;1;1.580\n\n", 100) + "b;0,5;2\n";
  std::istringstream in(text);
  CsvReader reader(in, {}, {.chunk_bytes = 22});
  CHECK(reader.header().names() == std::vector<std::string>{"g", "y", "x"});
  reader.select_columns(std::vector<std::string>{"X", "g"});
  while (const auto batch = reader.read_next()) CHECK(batch->bytes_read < text.size());
  check_contains(reader.restart_reason(), {"column 'x'"});

  reader.restart();
  std::size_t row_count = 0;
  std::uint64_t bytes_read = 0;
  double sum = 0;
  while (const auto batch = reader.read_next()) {
    CHECK(batch->frame.names() == std::vector<std::string>{"x", "g"});
    CHECK(batch->frame.rows() <= 32);
    row_count += batch->frame.rows();
    bytes_read = batch->bytes_read;
    sum += batch->frame.numbers("x").sum();
  }
  CHECK(reader.restart_reason() == "");
  CHECK(sum == 158002);
  CHECK(row_count == 101);
  CHECK(bytes_read == text.size());
}

TEST_CASE("csv: labels keep their codes, lines and counts from batch to batch") {
  std::string text = "id,g,x\n";
  std::vector<std::string> ids;
  std::vector<std::optional<std::string>> groups;
  for (std::size_t row = 0; row < 45'000; ++row) {
    const bool absent = row % 7 == 0;
    const std::string group = std::to_string(row / 1000);
    ids.push_back("id" + std::to_string(row * 7919 % 40'000));
    groups.push_back(absent ? std::nullopt : std::optional("say \"" + group));
    text.append(ids.back()).append(absent ? ",NA," : R"(,"say "")" + group + "\",");
    text += row < 2 ? "no" + std::to_string(row) + '\n' : "0\n";
  }
  DataFrame expected;
  expected.add("id", ids).add("g", groups);
  std::istringstream in(text + "ID5,,0\n");
  const DataFrame frame = read_in_chunks(in, 2000, {.threads = 3});
  check_same_frame(frame.head(ids.size()).select({"id", "g"}), expected);
  check_contains(std::string(frame["id"].doubt()), {"'ID5' on line 45002"});
  check_contains(std::string(frame["x"].doubt()), {"'no0' on line 2"});
}

TEST_CASE("csv: a row that exceeds max_csv_row_bytes is rejected") {
  const std::string rows = "g\n" + repeat_csv_rows("a\n", 9) + std::string(70'000, '\n');
  check_csv_rejected(rows + '"' + std::string(max_csv_row_bytes, 'b') + '\n',
                     {"line 70011", "32 MiB"});
}

}  // namespace mlr::test
