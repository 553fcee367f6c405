#include "numerics/checks/scale_check.h"

#include <fmt/core.h>

#include <atomic>

#include "base/parallel.h"
#include "numerics/checks/suspects.h"

namespace ridge::numerics {
namespace {

/// For each block, the largest that `measure(first, values)` gives its elements; at least 0.
std::vector<double> largest_by_block(
    const Operand& operand, const std::function<void(size_t, std::span<double>)>& measure) {
  const Scales& scales = operand.scales;
  const size_t count = operand.codes.size();
  std::vector<double> largest(scales.size());
  parallel_for(divide_up(count, kPartSize), [&](size_t part) {
    for_batches(count, part, [&](size_t first, size_t size) {
      Batch values;
      measure(first, {values.data(), size});
      scales.for_runs(first, size, [&](size_t down, size_t across, size_t offset, size_t length) {
        double most = 0;
#pragma omp simd reduction(max : most)
        for (size_t i = offset; i < offset + length; ++i) {
          most = values[i] > most ? values[i] : most;
        }
        const std::atomic_ref known(largest[scales.block_at(down, across)]);
        for (double seen = known; seen < most && !known.compare_exchange_weak(seen, most);) {
        }
      });
    });
  });
  return largest;
}

/// The largest finite magnitude of the source in each block.
std::vector<double> peaks_of(const Operand& operand) {
  return largest_by_block(operand, [&](size_t first, std::span<double> values) {
    operand.source->read(first, values);
    for (double& value : values) value = std::abs(value) < kInfinity ? std::abs(value) : 0;
  });
}

/// Where the largest magnitude of a block may lie once it is divided by the scale.
struct Window {
  double low;
  double high;

  bool holds(double value) const { return value >= low && value < high; }
};

/// Where the recipes that derive a scale from its block put it.
Window recipe_window(const Operand& operand) {
  const double largest = operand.codes.format->largest();
  const FloatFormat& format = *operand.scales.format();
  // The OCP's recipe puts it in the top binade. Others round up, from a mantissa of 1.5 or more.
  if (format.is_exponent_only()) return {0.75 * binade_of(largest), 2 * binade_of(largest)};
  // The scale may have been worked out in the source's format.
  const int bits = std::min({format.mantissa_bits, operand.source->format->mantissa_bits, 20});
  return {largest * (1 - std::ldexp(1, -bits)), largest * (1 + std::ldexp(1, -bits))};
}

/// Other scales than E8M0 may leave headroom, which costs little until ordinary values, a
/// sixteenth of the largest, are subnormal.
Window allowed_window(const Operand& operand) {
  const FloatFormat& format = *operand.codes.format;
  const Window recipe = recipe_window(operand);
  if (operand.scales.format()->is_exponent_only()) return recipe;
  const double rounds_to_largest = format.largest() + NumberLine(format).step(format.largest()) / 2;
  return {std::min(16 * format.smallest_normal(), format.largest() / 4),
          std::max(recipe.high, rounds_to_largest)};
}

struct Misfits {
  size_t count = 0;
  size_t first = 0;

  void add(size_t block) { first = count++ == 0 ? block : first; }
};

Misfits find_misfits(const Scales& scales, const std::vector<double>& peaks, Window window) {
  // Kernels keep scales from falling below some floor. It is one only if larger scales fit.
  double floor = kInfinity;
  double largest_fitting = 0;
  for (size_t block = 0; block < peaks.size(); ++block) {
    const double scale = scales.of_block(block);
    floor = std::min(floor, scale);
    if (window.holds(peaks[block] / scale)) largest_fitting = std::max(largest_fitting, scale);
  }
  Misfits misfits;
  for (size_t block = 0; block < peaks.size(); ++block) {
    const double scale = scales.of_block(block);
    const double peak = peaks[block] / scale;
    const bool is_under_floor = floor < largest_fitting && scale == floor && peak < window.low;
    if (peaks[block] > 0 && !window.holds(peak) && !is_under_floor) misfits.add(block);
  }
  return misfits;
}

/// Many changes would bring a scale into the allowed window, so a cause must meet the recipe.
Notes find_causes(const Operand& operand, const std::vector<double>& peaks) {
  Notes causes;
  for (const auto& [cause, change, changed] : suspects_of(operand)) {
    if (!concerns_scales(cause) && cause != NoteCode::other_fp8_encoding) continue;
    const std::vector<double> turned_peaks =
        cause == NoteCode::scale_wrong_axis ? peaks_of(changed) : std::vector<double>();
    const auto& its_peaks = cause == NoteCode::scale_wrong_axis ? turned_peaks : peaks;
    if (find_misfits(changed.scales, its_peaks, recipe_window(changed)).count == 0) {
      // The codes have passed already, so only the scales can be another encoding's.
      const FloatFormat& other = *changed.codes.format;
      add_cause(causes, cause,
                cause == NoteCode::other_fp8_encoding
                    ? fmt::format("if the scales of {} were made for {}, whose largest value is {}",
                                  operand.role, other.name, other.largest())
                    : fmt::format("with {} in {}", change, operand.role));
    }
  }
  return causes;
}

/// For each block, the largest `bound(source, code, line)`, both taken with the source's sign.
template <class Bound>
std::vector<double> tightest_bounds(const Operand& operand, Bound bound) {
  const NumberLine line(*operand.codes.format);
  return largest_by_block(operand, [&](size_t first, std::span<double> values) {
    Batch codes;
    operand.codes.read(first, {codes.data(), values.size()});
    operand.source->read(first, values);
    for (size_t i = 0; i < values.size(); ++i) {
      const double code = values[i] < 0 ? -codes[i] : codes[i];
      values[i] = code >= 0 ? bound(std::abs(values[i]), code, line) : kInfinity;
    }
  });
}

}  // namespace

Checked check_scale_values(const Operand& operand) {
  const Scales& scales = operand.scales;
  Misfits misfits;
  bool all_are_zero = true;
  for (size_t block = 0; block < scales.size(); ++block) {
    const double scale = scales.of_block(block);
    if (!(scale >= 0 && scale < kInfinity)) misfits.add(block);
    all_are_zero = all_are_zero && scale == 0;
  }
  if (all_are_zero) misfits.count = scales.size();
  Checked result{
      {"scale", operand.role, scales.size(), misfits.count, "finite, not negative, not all zero"}};
  if (misfits.count > 0) {
    result.check.finding =
        fmt::format("The first, for {}, is {}.", operand.codes.place(scales.corner(misfits.first)),
                    scales.of_block(misfits.first));
  }
  return result;
}

Checked check_scale_range(const Operand& operand) {
  const Scales& scales = operand.scales;
  const std::vector<double> peaks = peaks_of(operand);
  // Reciprocals of the right scales can pass for scales with headroom.
  const Window recipe = recipe_window(operand);
  const bool look_inverted = find_misfits(scales.inverted(), peaks, recipe).count == 0;
  const Window window = look_inverted ? recipe : allowed_window(operand);
  const Misfits misfits = find_misfits(scales, peaks, window);
  Checked result{{"scale", operand.role, scales.size(), misfits.count,
                  fmt::format("the largest |source| / scale from {:.4g} to under {:.4g}",
                              window.low, window.high)}};
  if (misfits.count == 0) return result;

  const double scale = scales.of_block(misfits.first);
  const double peak = peaks[misfits.first] / scale;
  result.check.finding = fmt::format(
      "The first, for {}, is {:.6g}. It makes that {:.6g}, so {}. For scales that are not "
      "derived from this data, give --static-scales.",
      operand.codes.place(scales.corner(misfits.first)), scale, peak,
      peak < window.low ? "small values are lost" : "large values are clipped");
  result.causes = find_causes(operand, peaks);
  return result;
}

bool fits_other_scales(const Operand& operand) {
  constexpr size_t kLeastBlockSize = 8;
  constexpr double kSlack = 1 + 0x1p-20;
  if (operand.scales.block_size() < kLeastBlockSize) return false;
  // Each element confines its block's scale, and the scale's reciprocal, from below.
  const auto least = tightest_bounds(operand, [](double source, double code, NumberLine line) {
    return code >= line.largest() ? 0 : source / (code + line.step(code) / 2);
  });
  const auto least_reciprocal =
      tightest_bounds(operand, [](double source, double code, NumberLine line) {
        return code == 0 ? 0 : (code - line.step(code / kSlack) / 2) / source;
      });
  const FloatFormat* format = operand.scales.format();
  const bool needs_power_of_two = format != nullptr && format->is_exponent_only();
  size_t confined = 0;
  for (size_t block = 0; block < least.size(); ++block) {
    const double most = kSlack / least_reciprocal[block];
    if (!(most > 0 && least[block] <= (needs_power_of_two ? binade_of(most) : most))) return false;
    // Codes that are all zero fit any large scale, but were more likely never written.
    if (least[block] == 0 || most < kInfinity) ++confined;
  }
  return confined == least.size();
}

}  // namespace ridge::numerics
