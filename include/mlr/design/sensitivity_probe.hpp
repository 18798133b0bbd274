#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/random_stream.hpp>
#include <mlr/data/make_column.hpp>
#include <mlr/design/design_layout.hpp>
#include <mlr/design/learned_design.hpp>
#include <mlr/design/row_set.hpp>
#include <mlr/design/sensitivity.hpp>
#include <mlr/design/transforms/evaluator.hpp>

namespace mlr::detail {

/// True unless the solver's response is a column of the frame, or there is none.
template <Scalar T>
bool has_computed_response(const LearnedDesign<T>& design) {
  const Terms& terms = design.terms;
  return terms.response && !(design.variables[*terms.response].is_plain() && terms.offsets.empty());
}

/// Measures a design's Sensitivity by forward differences in a random direction, as in small-sample
/// statistical condition estimation (Kenney and Laub 1994, "Small-sample statistical condition
/// estimates for general matrix functions"). For the inputs u of each sampled row and a column f,
///
///   d = (f(u + h z) - f(u)) / h,      z_k = m_k s_k,      |m_k| uniform on [1/2, 3/2],
///
/// estimates the change in f from errors of size s_k in the inputs. It does so twice: with s_k a
/// third of the input's range, which approximates its standard deviation, and with s_k = epsilon
/// |u_k|.
template <Scalar T>
class SensitivityProbe {
 public:
  using Real = Working<T>;

  /// `ranges` is empty, or has the range of each input in earlier rows. `rows` must not be empty.
  MLR_COLD SensitivityProbe(const LearnedDesign<T>& design, Bindings<T> bindings,
                            const RowSet& rows, std::span<const Real> ranges)
      : design_(design),
        count_((std::min)(rows.size(), max_rows)),
        is_complete_(count_ == rows.size()),
        random_(rows.size(), bindings.rows_before),
        samples_(design.variables.size()) {
    assert(count_ > 0);
    std::vector<const Transform<Real>*> roots(design.variables.size() + 1);
    const auto add_roots = [&](std::span<const std::size_t> variables) {
      for (const std::size_t v : variables) {
        if (!design.variables[v].is_categorical())
          roots[v] = &Access::transform(design.variables[v]);
      }
    };
    for (const Term& term : design.terms.terms) add_roots(term.variables);
    if (has_computed_response(design)) {
      add_roots({&*design.terms.response, 1});
      add_roots(design.terms.offsets);
    }
    if (design.weights) roots.back() = &Access::transform(*design.weights);
    const std::vector<BasicColumn<T>> inputs = perturb_inputs(roots, bindings, rows, ranges);
    Evaluator<T> evaluator({bindings.formula, &inputs}, roots, point_count * count_);
    root_weights_.fill(1);
    if (design.weights) {
      evaluator.evaluate(samples_.size(), {0, count_});
      for (std::size_t i = 0; i < count_; ++i)
        root_weights_[i] = std::sqrt(evaluator.values(samples_.size())[i]);
    }
    for (std::size_t v = 0; v < samples_.size(); ++v) {
      if (roots[v] != nullptr) sample_variable(evaluator, v);
    }
    for (std::uint64_t& bits : sign_bits_) bits = random_.draw_bits();
  }

  /// `product_count` is the sum of TermLayout::products.
  MLR_NOINLINE Sensitivity<Real> measure(std::size_t product_count) const {
    Sensitivity<Real> sensitivity{count_, std::vector<ProductSensitivity<Real>>(product_count + 1)};
    auto out = sensitivity.products.begin();
    for (const Term& term : design_.terms.terms) {
      const std::size_t count = measure_term(term, design_.variables).products;
      for (std::size_t product = 0; product < count; ++product) {
        const Sample sample = multiply_variables(term, product);
        project(sample, *out++);
        sensitivity.has_constant_product |= is_nearly_constant(sample);
      }
    }
    if (has_computed_response(design_)) project(subtract_offsets(), *out);
    return sensitivity;
  }

 private:
  static constexpr std::size_t max_rows = 16;
  /// A row is evaluated at x, at x + h and x + 2h for the spread, and likewise for the rounding.
  static constexpr std::size_t point_count = 5;
  /// Small enough for a transform to be linear, and large enough for its own rounding not to
  /// matter.
  static constexpr Real spread_step = Real{1} / 1024;
  static constexpr Real rounding_step = 64;

  /// A number in one row, and its change under each kind of step.
  struct Perturbed {
    Real value = 1;
    Real spread_change = 0;
    Real rounding_change = 0;
  };
  using Sample = std::array<Perturbed, max_rows>;

  /// Makes all later draws depend on `value`.
  void reseed(Real value) {
    random_ =
        RandomStream(random_.draw_bits(), std::bit_cast<std::uint64_t>(static_cast<double>(value)));
  }

  /// In [1/2, 3/2] or its negative.
  Real draw_multiplier() {
    const Real uniform = static_cast<Real>(random_.draw_index(2049)) / 1024 - 1;
    return uniform + (uniform < 0 ? Real{-0.5} : Real{0.5});
  }

  /// Gives each value its random steps. The rounding error of a stored number never exceeds
  /// the number, so zeros stay exact and signs are preserved.
  MLR_NOINLINE void draw_steps(Sample& sample, Real range, Real precision = epsilon<T>) {
    const Real* origin = nullptr;
    for (std::size_t i = 0; i < count_; ++i) {
      if (!is_finite(sample[i].value)) continue;
      reseed(sample[i].value);
      if (origin == nullptr) origin = &sample[i].value;
      range = (std::max)(range, std::abs(sample[i].value - *origin));
    }
    for (std::size_t i = 0; i < count_; ++i) {
      const Real magnitude = std::abs(sample[i].value);
      const Real spread = range > 0 ? (std::min)(range / 3, magnitude) : spread_step * magnitude;
      sample[i].spread_change = draw_multiplier() * spread_step * spread;
      sample[i].rounding_change = draw_multiplier() * rounding_step * precision * magnitude;
    }
  }

  /// The inputs that `roots` use, with `point_count` blocks of the sampled rows.
  MLR_COLD std::vector<BasicColumn<T>> perturb_inputs(std::span<const Transform<Real>* const> roots,
                                                      Bindings<T> bindings, const RowSet& rows,
                                                      std::span<const Real> ranges) {
    // One row at random from each stratum, because evenly spaced rows may share a season.
    std::vector<std::size_t> sampled(point_count * count_);
    for (std::size_t i = 0; i < sampled.size(); ++i) {
      const std::size_t stratum = rows.size() / count_;
      sampled[i] = i < count_ ? rows[i * rows.size() / count_ + random_.draw_bits() % stratum]
                              : sampled[i - count_];
    }
    std::vector<const Transform<Real>*> nodes;
    for (const Transform<Real>* root : roots) {
      if (root != nullptr) collect_inputs(*root, nodes);
    }
    std::vector<BasicColumn<T>> inputs(bindings.columns->size());
    for (const Transform<Real>* node : nodes) {
      const std::size_t k = node->input;
      const BasicColumn<T>& column = (*bindings.columns)[k];
      if (inputs[k].size() > 0) continue;
      inputs[k] = column.is_numeric()
                      ? perturb_column(column, sampled, ranges.empty() ? 0 : ranges[k])
                      : column.take(sampled);
    }
    return inputs;
  }

  /// A time column keeps the working precision, even in a frame of floats.
  MLR_NOINLINE BasicColumn<T> perturb_column(const BasicColumn<T>& column,
                                             std::span<const std::size_t> rows, Real range) {
    const bool is_time = column.time_unit() != TimeUnit::none;
    Sample sample;
    for (std::size_t i = 0; i < count_; ++i) sample[i].value = get_cell_value(column, rows[i]);
    draw_steps(sample, range, is_time ? epsilon<Real> : epsilon<T>);
    std::vector<Real> values(point_count * count_);
    for (std::size_t i = 0; i < count_; ++i) {
      const auto [x, h, r] = sample[i];
      const std::array<Real, point_count> points = {x, x + h, x + 2 * h, x + r, x + 2 * r};
      for (std::size_t p = 0; p < point_count; ++p) values[p * count_ + i] = points[p];
    }
    if (is_time || std::same_as<T, Real>)
      return make_time_column<T>(std::move(values), column.time_unit());
    return BasicColumn<T>::numeric(std::vector<T>(values.begin(), values.end()));
  }

  /// f(x + h) - f(x) where f is differentiable, which a second step confirms. At a jump it is zero:
  /// floor(x) of a whole number, or x == 2, is exact.
  static Real compute_difference(Real at_x, Real after_one_step, Real after_two_steps) {
    const Real first = after_one_step - at_x;
    const Real second = after_two_steps - after_one_step;
    const bool is_smooth =
        is_finite(first) && is_finite(second) && 2 * std::abs(second - first) <= std::abs(first);
    return is_smooth ? first : 0;
  }

  /// A user's function may be defined only on the data, so its result is perturbed, not its
  /// argument.
  MLR_NOINLINE void sample_variable(Evaluator<T>& evaluator, std::size_t v) {
    const Transform<Real>& transform = Access::transform(design_.variables[v]);
    const bool is_opaque = has_node(
        transform, [](const Transform<Real>& node) { return node.operation == Operation::user; });
    const std::size_t n = count_;
    evaluator.evaluate(v, {0, is_opaque ? n : point_count * n});
    samples_[v] = std::vector<Sample>(transform.width);
    for (std::size_t column = 0; column < transform.width; ++column) {
      const std::span<const Real> f = evaluator.values(v, column);
      Sample& sample = samples_[v][column];
      for (std::size_t i = 0; i < n; ++i) {
        sample[i].value = f[i];
        if (!is_finite(f[i])) root_weights_[i] = 0;
        if (is_opaque) continue;
        sample[i].spread_change = compute_difference(f[i], f[n + i], f[2 * n + i]);
        sample[i].rounding_change = compute_difference(f[i], f[3 * n + i], f[4 * n + i]);
      }
      // A constant sample, as of pmax(x, 100), shows nothing about the rows that differ.
      bool is_flat = !is_complete_;
      for (std::size_t i = 0; is_flat && i < n; ++i)
        is_flat = f[i] == f[0] && sample[i].spread_change == 0;
      // A rare dummy is taken to be 1, or its interactions would be missing from the sample too.
      if (is_flat && f[0] == 0) sample.fill({1});
      if (is_opaque || is_flat) draw_steps(sample, is_flat ? std::abs(sample[0].value) : 0);
    }
  }

  Sample multiply_variables(const Term& term, std::size_t product) const {
    Sample sample;
    for (const std::size_t v : term.variables) {
      const std::size_t width = samples_[v].size();
      if (width == 0) continue;
      for (std::size_t i = 0; i < count_; ++i) {
        // (a + da) (b + db) - a b, without cancellation.
        const auto [a, da, ra] = sample[i];
        const auto [b, db, rb] = samples_[v][product % width][i];
        sample[i] = {a * b, da * (b + db) + a * db, ra * (b + rb) + a * rb};
      }
      product /= width;
    }
    return sample;
  }

  Sample subtract_offsets() const {
    Sample sample;
    sample.fill({0});
    const std::vector<std::size_t>& offsets = design_.terms.offsets;
    for (std::size_t k = 0; k <= offsets.size(); ++k) {
      const std::vector<Sample>& operand =
          samples_[k == 0 ? design_.terms.response.value_or(0) : offsets[k - 1]];
      const Real sign = k == 0 ? 1 : -1;
      for (std::size_t i = 0; i < count_ && !operand.empty(); ++i) {
        sample[i].value += sign * operand[0][i].value;
        sample[i].rounding_change += sign * operand[0][i].rounding_change;
      }
    }
    return sample;
  }

  /// True if the values vary by less than a millionth of what their inputs' spread would give.
  bool is_nearly_constant(const Sample& sample) const {
    Real range = 0;
    Real max_change = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      range = (std::max)(range, std::abs(sample[i].value - sample[0].value));
      max_change = (std::max)(max_change, std::abs(sample[i].spread_change));
    }
    return range > 0 && range < spread_step * max_change;
  }

  /// Writes the norm and the sketches of the weighted `sample` to the zero-initialized `result`.
  MLR_NOINLINE void project(const Sample& sample, ProductSensitivity<Real>& result) const {
    std::array<Real, max_rows> values{};
    const Real entry_size = 1 / std::sqrt(static_cast<Real>(result.to_spread.size()));
    for (std::size_t i = 0; i < count_; ++i) {
      const Real value = root_weights_[i] * sample[i].value;
      const Real to_spread = root_weights_[i] * sample[i].spread_change / spread_step;
      const Real to_rounding = root_weights_[i] * sample[i].rounding_change / rounding_step;
      if (!is_finite(value) || !is_finite(to_spread)) continue;
      values[i] = value;
      for (std::size_t b = 0; b < result.to_spread.size(); ++b) {
        const Real entry = (sign_bits_[i] >> b & 1U) != 0 ? entry_size : -entry_size;
        result.to_spread[b] += entry * to_spread;
        result.to_rounding[b] += entry * to_rounding;
      }
    }
    result.norm = compute_norm<Real>(values);
  }

  const LearnedDesign<T>& design_;
  std::size_t count_;  ///< Of the sampled rows.
  bool is_complete_;   ///< Every row is sampled.
  RandomStream random_;
  std::vector<std::vector<Sample>> samples_;  ///< By numeric variable, then by its column.
  std::array<Real, max_rows> root_weights_{};
  std::array<std::uint64_t, max_rows> sign_bits_{};  ///< Of each row's column of the projection.
};

/// The sensitivity of a design on `rows`. See SensitivityProbe for `ranges`.
template <Scalar T>
MLR_NOINLINE Sensitivity<Working<T>> measure_sensitivity(const LearnedDesign<T>& design,
                                                         Bindings<T> bindings, const RowSet& rows,
                                                         std::span<const Working<T>> ranges = {}) {
  if (rows.size() == 0) return {};
  if (!design.has_computed_columns() && !has_computed_response(design)) return {};
  std::size_t product_count = 0;
  for (const Term& term : design.terms.terms)
    product_count += measure_term(term, design.variables).products;
  if (product_count > max_numeric_columns) return {};  // compute_layout rejects such a design.
  return SensitivityProbe<T>(design, bindings, rows, ranges).measure(product_count);
}

MLR_INSTANTIATE(DESIGN, Sensitivity<double> measure_sensitivity(const LearnedDesign<double>&,
                                                                Bindings<double>, const RowSet&,
                                                                std::span<const double>));

}  // namespace mlr::detail
