#include "numerics/rounding.h"

namespace ridge::numerics {
namespace {

/// Whether an infinity or a NaN, on either side, is as it should be.
bool is_right_special(const FloatFormat& format, double stored, double low, double high) {
  const bool has_nan = format.specials != Specials::kNone;
  if (std::isnan(low) || std::isnan(high)) return std::isnan(stored) || !has_nan;
  if (std::isfinite(stored)) return false;
  if (format.is_exponent_only() && low <= 0) return true;

  const NumberLine line(format);
  const auto overflows = [&](double value) {
    return value > line.largest() && !(line.nearest(value) <= line.largest());
  };
  if (format.specials != Specials::kIeee) return overflows(high) || overflows(-low);
  return !std::isnan(stored) && overflows(stored > 0 ? high : -low);
}

/// Marks those outside the rounded range, and counts them and the ranges that are too far out.
template <class Down, class Up>
[[gnu::always_inline]] inline RoundedBatch::Counts mark_outside(RoundedBatch& batch,
                                                                const NumberLine line, Down down,
                                                                Up up) {
  const double limit = line.largest() + line.step(line.largest()) / 2;
  double wrong = 0;
  double out_of_range = 0;
#pragma omp simd reduction(+ : wrong, out_of_range)
  for (size_t i = 0; i < batch.size; ++i) {
    const double low = batch.low[i];
    const double high = batch.high[i];
    const double stored = batch.stored[i];
    const double if_not_above = stored >= down(line.saturate(low)) ? 0 : 1;
    batch.wrong[i] = stored <= up(line.saturate(high)) ? if_not_above : 1;
    wrong += batch.wrong[i];
    out_of_range += std::max(low, -high) <= limit ? 0.0 : 1.0;
  }
  return {static_cast<size_t>(wrong), static_cast<size_t>(out_of_range)};
}

RIDGE_ALSO_AVX2 RoundedBatch::Counts mark(RoundedBatch& batch, const NumberLine line,
                                          Rounding rounding) {
  const auto nearest = [line](double value) { return line.nearest(value); };
  const auto truncated = [line](double value) { return line.truncated(value); };
  const auto floor = [line](double value) {
    const double near = line.nearest(value);
    return near > value ? near - line.step(value) : near;
  };
  if (rounding == Rounding::kNearest) return mark_outside(batch, line, nearest, nearest);
  if (rounding == Rounding::kTruncate) return mark_outside(batch, line, truncated, truncated);
  return mark_outside(batch, line, floor, [floor](double value) { return -floor(-value); });
}

RIDGE_ALSO_AVX2 bool is_all_finite(const RoundedBatch& batch) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < batch.size; ++i) sum += batch.stored[i] + batch.low[i] + batch.high[i];
  return std::isfinite(sum);
}

}  // namespace

std::string_view to_string(Rounding rounding) {
  if (rounding == Rounding::kNearest) return "rounded to nearest even";
  return rounding == Rounding::kTruncate ? "rounded towards zero" : "rounded to either neighbour";
}

RoundedBatch::Counts RoundedBatch::judge(const FloatFormat& format, Rounding rounding) {
  Counts counts = mark(*this, NumberLine(format), rounding);
  if (counts.wrong == 0 || (!format.is_exponent_only() && is_all_finite(*this))) return counts;
  // E8M0's lowest binade is subnormal in FP32, and ml_dtypes rounds all of it up.
  const double second = format.is_exponent_only() ? 2 * format.smallest_normal() : 0;
  for (size_t i = 0; i < size; ++i) {
    const bool is_special = !std::isfinite(stored[i]) || std::isnan(low[i] + high[i]);
    const bool is_rounded_up = high[i] > second / 2 && high[i] < second && stored[i] == second;
    const bool is_excused =
        is_rounded_up || (is_special && is_right_special(format, stored[i], low[i], high[i]));
    if (is_excused && wrong[i] > 0) {
      wrong[i] = 0;
      --counts.wrong;
    }
  }
  return counts;
}

RoundedBatch::Counts RoundedBatch::judge_exactly() {
  Counts counts;
  for (size_t i = 0; i < size; ++i) {
    const bool is_right =
        std::isnan(low[i]) ? std::isnan(stored[i]) : stored[i] >= low[i] && stored[i] <= high[i];
    wrong[i] = is_right ? 0 : 1;
    counts.wrong += is_right ? 0 : 1;
    counts.out_of_range += std::isfinite(low[i]) ? 0 : 1;
  }
  return counts;
}

}  // namespace ridge::numerics
