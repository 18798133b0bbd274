#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <mlr/data/data_frame.hpp>

// The same rows as generate_frame in fixtures/agreement_large.R, bit for bit. Every value is a
// small integer over a power of two, so no operation rounds.
namespace mlr::test {

struct GeneratedShape {
  std::uint64_t seed = 0;
  std::size_t row_count = 0;
  std::uint64_t group_count = 0;         ///< The levels of `g`.
  std::uint64_t extra_column_count = 0;  ///< The columns v1, v2, ...
};

/// The cells of one row.
class GeneratedRow {
 public:
  GeneratedRow(const GeneratedShape& shape, std::size_t row) : shape_(shape), row_(row) {}

  /// Uniform on [0, bound). Cubing permutes the residues, since the prime is 2 modulo 3.
  double draw_integer(std::uint64_t stream, std::uint64_t bound) const {
    constexpr std::uint64_t prime = 67'108'859;
    const std::uint64_t key = (shape_.seed * 1'000'003 + stream * 7'919) % prime;
    std::uint64_t value = (row_ * 48'271 + key) % prime;
    for (int round = 0; round < 2; ++round) value = (value * value % prime * value + key) % prime;
    return static_cast<double>(value % bound);
  }

  /// Triangular on (-4, 4).
  double draw_centred(std::uint64_t stream) const {
    const auto bits = static_cast<std::uint64_t>(draw_integer(stream, 1U << 24U));
    return (static_cast<double>(bits % 4096 + (bits >> 12U)) - 4095) / 1024;
  }

  double x() const { return draw_centred(1); }
  double z() const { return 1 + draw_integer(2, 8192) / 1024; }
  double f() const { return draw_integer(3, 3); }
  double firm() const { return draw_integer(4, 48); }
  double extra(std::uint64_t index) const { return draw_centred(100 + index) + x() / 4; }

  /// Half of the rows lie in the first eighth of the levels.
  double g() const {
    return draw_integer(5, draw_integer(6, 2) == 0 ? shape_.group_count : shape_.group_count / 8);
  }

  /// The noise grows with z, and has a part that is common to a firm.
  double y() const {
    const auto effect = [](double level) {
      return static_cast<double>(static_cast<int>(level) * 37 % 11);
    };
    return 1 + x() / 8 - z() / 16 + f() / 8 + effect(g()) / 8 + effect(firm()) / 16 +
           draw_centred(7) * z() / 4;
  }

  /// The extra columns explain nearly all of it.
  double precise() const {
    double sum = draw_centred(8) / 128;
    for (std::uint64_t j = 1; j <= shape_.extra_column_count; ++j) sum += extra(j);
    return sum;
  }

  /// `value`, or missing in one of `period` rows.
  double mask(double value, std::uint64_t stream, std::uint64_t period) const {
    return draw_integer(stream, period) == 0 ? missing<double> : value;
  }

 private:
  GeneratedShape shape_;
  std::uint64_t row_;
};

inline std::function<double(const GeneratedRow&)> find_cell_generator(const std::string& name) {
  using Row = const GeneratedRow&;
  static const std::map<std::string, std::function<double(Row)>> generators{
      {"x", &GeneratedRow::x},
      {"z", &GeneratedRow::z},
      {"f", &GeneratedRow::f},
      {"g", &GeneratedRow::g},
      {"firm", &GeneratedRow::firm},
      {"y", &GeneratedRow::y},
      {"precise", &GeneratedRow::precise},
      {"v", [](Row r) { return r.z() + r.draw_integer(9, 4096) / 256; }},
      {"u", [](Row r) { return (1 + r.draw_integer(10, 1024)) / 256; }},
      {"mixed", [](Row r) { return r.x() + r.draw_centred(11) / 2; }},
      {"near", [](Row r) { return r.x() + r.draw_centred(12) / 512; }},
      {"sum", [](Row r) { return r.x() + 2 * r.z(); }},
      {"year", [](Row r) { return 1990 + r.draw_integer(13, 30); }},
      {"m", [](Row r) { return r.mask(r.draw_centred(14), 15, 10); }},
      {"h", [](Row r) { return r.mask(r.draw_integer(16, 6), 17, 20); }},
      {"w", [](Row r) { return (1 + r.draw_integer(18, 16)) / 4; }},
      {"w0", [](Row r) { return r.draw_integer(19, 5); }}};
  if (generators.contains(name)) return generators.at(name);
  return [index = std::stoull(name.substr(1))](Row r) { return r.extra(index); };
}

/// Only the named columns. `f` and `h` are factors with the levels a, b, ...
inline DataFrame generate_frame(const GeneratedShape& shape,
                                const std::vector<std::string>& names) {
  DataFrame frame;
  for (const std::string& name : names) {
    const auto generate_cell = find_cell_generator(name);
    std::vector<double> values(shape.row_count);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = generate_cell({shape, i});
    if (name != "f" && name != "h") {
      frame.add(name, std::move(values));
      continue;
    }
    std::vector<LevelCode> codes(values.size(), missing_code);
    for (std::size_t i = 0; i < codes.size(); ++i) {
      if (!is_missing(values[i])) codes[i] = static_cast<LevelCode>(values[i]);
    }
    frame.add(name, DataFrame::Column::factor(std::move(codes), {"a", "b", "c", "d", "e", "f"}));
  }
  return frame;
}

}  // namespace mlr::test
