#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <mlr/core/number_format.hpp>
#include <mlr/report/markup/text_table.hpp>
#include <mlr/report/plot/drawing.hpp>
#include <mlr/report/plot/viewport.hpp>

namespace mlr::detail::plot {

MLR_DECL std::size_t to_cell(const Scale& scale, double value) {
  return static_cast<std::size_t>(std::lround(scale(value)));
}

/// The axis line, the tick labels and the title. `scale` maps to the columns after `indent`.
MLR_DECL std::string draw_text_axis(const std::string& name, const Scale& scale,
                                    std::size_t indent) {
  const auto width = static_cast<std::size_t>(scale.end) + 1;
  const Ticks ticks = make_round_ticks(scale.range, static_cast<double>(width) / 12);
  std::string rule = std::string(indent - 1, ' ') + '+' + std::string(width, '-');
  std::string labels;
  for (std::size_t k = 0; k < ticks.values.size(); ++k) {
    const std::string& label = ticks.labels[k];
    const std::size_t at = indent + to_cell(scale, ticks.values[k]);
    const std::size_t start = at - (std::min)(at, label.size() / 2);
    if ((k > 0 && start <= labels.size()) || start + label.size() > rule.size()) continue;
    rule[at] = '+';
    labels.append(start - labels.size(), ' ') += label;
  }
  const std::string title = name + ticks.offset;
  return concat(
      {rule, "\n", labels, "\n", pad_left(title, indent + (width + title.size()) / 2), "\n"});
}

MLR_DECL std::string draw_text_plot(const Scatter& residuals, const TextPlotOptions& options) {
  constexpr double padding = 1e-6;  // So that rounding does not lose a tick at either end.
  const Values x = residuals.x.values;
  const Values y = residuals.y.values;
  const auto height = static_cast<std::size_t>(check_size("height", options.height, 5, 500));
  const Scale y_scale{find_range(y).extend(0).pad(padding), options.height - 1.0, 0};
  const Ticks ticks = make_round_ticks(y_scale.range, options.height / 3.5);
  const std::size_t indent = get_max_width(ticks.labels) + 2;
  const auto width = static_cast<std::size_t>(check_size("width", options.width, 40, 500)) - indent;
  const Scale x_scale{find_range(x).pad(padding), 0, static_cast<double>(width - 1)};

  std::vector<std::size_t> counts(height * width);
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!is_finite(x[i]) || !is_finite(y[i])) continue;
    ++counts[to_cell(y_scale, y[i]) * width + to_cell(x_scale, x[i])];
  }
  const std::size_t dense_count = std::max<std::size_t>(5, *std::ranges::max_element(counts) / 5);
  std::vector<std::string> labels(height);
  for (std::size_t k = 0; k < ticks.values.size(); ++k) {
    labels[to_cell(y_scale, ticks.values[k])] = ticks.labels[k];
  }

  std::string out = concat({residuals.y.name, ticks.offset, "\n"});
  for (std::size_t row = 0; row < height; ++row) {
    std::string line(width, row == to_cell(y_scale, 0) ? '-' : ' ');
    for (std::size_t column = 0; column < width; ++column) {
      const std::size_t count = counts[row * width + column];
      if (count > 0) line[column] = count == 1 ? 'o' : (count < dense_count ? '*' : '#');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    out +=
        concat({pad_left(labels[row], indent - 2), labels[row].empty() ? " |" : " +", line, "\n"});
  }
  out += draw_text_axis(residuals.x.name, x_scale, indent);
  out += concat({"Rows: o one, * several, # ", dense_count, " or more\n"});
  for (const std::size_t i : find_extreme_rows(y, check_label_count(options.labelled))) {
    out += concat({"Row ", escape_controls(residuals.row_name(i)), ": residual ",
                   format_number(y[i], 4), " at ", format_number(x[i], 4), "\n"});
  }
  return out;
}

}  // namespace mlr::detail::plot
