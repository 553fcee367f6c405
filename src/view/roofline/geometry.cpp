#include "view/roofline/geometry.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"

namespace ridge::view {
namespace {

/// In decades.
constexpr double kMargin = 0.3;
/// Two ticks at least, so that the scale can be read.
constexpr double kLeastSpan = 2;

/// Each fits inside those before it, since a kernel's points often coincide. The last is for any
/// other level.
constexpr auto kMarkers = std::to_array<Marker>({
    {"Infinity Cache", "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0", true},
    {"HBM", "M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0"},
    {"L2", "M-4.5-4.5h9v9h-9z"},
    {"L1", "M0-5.5l5 9h-10z"},
    {"LDS", "M0-5.5l4.5 5.5-4.5 5.5-4.5-5.5z"},
    {"", "M-4-4l8 8m0-8l-8 8", true},
});

bool has_logarithm(double value) { return value > 0 && std::isfinite(value); }

/// The least and the greatest logarithm of some values.
struct Extent {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;

  void add(double value) {
    low = std::min(low, std::log10(value));
    high = std::max(high, std::log10(value));
  }
};

void add_line(std::vector<RoofLine>& lines, const Roof& roof) {
  if (!has_logarithm(roof.value)) return;
  const auto same = std::ranges::find_if(lines, [&](const RoofLine& line) {
    return line.roof().value == roof.value && line.roof().measured == roof.measured &&
           line.roof().unit == roof.unit;
  });
  if (same == lines.end()) {
    lines.push_back({{&roof}});
    std::ranges::stable_sort(lines, {}, [](const RoofLine& line) { return line.roof().value; });
  } else if (!contains(same->roofs, &roof)) {
    same->roofs.push_back(&roof);
  }
}

int exponent_of(double power_of_ten) {
  return static_cast<int>(std::lround(std::log10(power_of_ten)));
}

}  // namespace

double LogAxis::position(double value) const { return (std::log10(value) - low) / (high - low); }

std::vector<LogAxis::Tick> LogAxis::ticks(int most) const {
  const int first = static_cast<int>(std::ceil(low));
  const int last = static_cast<int>(std::floor(high));
  const int step = (last - first) / most + 1;
  std::vector<Tick> result;
  for (int exponent = first; exponent <= last; exponent += step) {
    result.push_back({std::pow(10, exponent), (exponent - low) / (high - low)});
  }
  return result;
}

RooflineFrame::RooflineFrame(const Roofs& roofs, std::span<const WorkRate* const> work,
                             double clearance) {
  for (const Roof& roof : roofs.levels) add_line(slopes, roof);
  Extent across;
  Extent up;
  for (const WorkRate* one : work) {
    add_line(ceilings, roofs.work[one->work]);
    up.add(one->rate);
    for (const RooflinePoint& point : one->points) across.add(point.intensity);
  }
  for (const RoofLine& ceiling : ceilings) {
    up.add(ceiling.roof().value);
    for (const RoofLine& slope : slopes) across.add(ceiling.roof().value / slope.roof().value);
  }
  if (ceilings.empty() && !slopes.empty()) {
    up.add(slopes.back().roof().value * std::pow(10, across.high));
  }

  rate.high = up.high + kMargin;
  rate.low = rate.high - std::max((rate.high - up.low) / (1 - clearance), kLeastSpan);
  intensity.high = across.high + 2 * kMargin;
  intensity.low = std::min(across.low - 2 * kMargin, intensity.high - kLeastSpan);

  // In logarithms, a slope is y = x + bandwidth.
  const auto at = [&](double x, double y) {
    return Spot{(x - intensity.low) / (intensity.high - intensity.low),
                (y - rate.low) / (rate.high - rate.low)};
  };
  const double top = ceilings.empty() ? rate.high : std::log10(ceilings.back().roof().value);
  for (RoofLine& slope : slopes) {
    const double bandwidth = std::log10(slope.roof().value);
    const double first = std::max(intensity.low, rate.low - bandwidth);
    const double last = std::min(intensity.high, top - bandwidth);
    slope.from = at(first, first + bandwidth);
    slope.to = at(last, last + bandwidth);
  }
  for (RoofLine& ceiling : ceilings) {
    const double y = std::log10(ceiling.roof().value);
    ceiling.from =
        at(slopes.empty() ? intensity.low : y - std::log10(slopes.back().roof().value), y);
    ceiling.to = at(intensity.high, y);
  }
  std::erase_if(slopes, [](const RoofLine& slope) { return slope.from.x >= slope.to.x; });
}

const Marker& marker_of(std::string_view level) {
  return *std::ranges::find(kMarkers.begin(), kMarkers.end() - 1, level, &Marker::level);
}

const WorkRate* plotted_work(const RooflinePlace& place) {
  if (place.work.empty()) return nullptr;
  const WorkRate& work = place.work.front();
  const bool has_points =
      has_logarithm(work.rate) && !work.points.empty() &&
      std::ranges::all_of(work.points, has_logarithm, &RooflinePoint::intensity);
  return has_points ? &work : nullptr;
}

std::string level_tag(std::string_view level) {
  const std::vector<std::string_view> words = split(level, ' ');
  if (words.size() == 1) return std::string(level);
  std::string initials;
  for (const std::string_view word : words) initials += word.substr(0, 1);
  return initials;
}

std::string_view source_text(const Roof& roof) { return roof.measured ? "measured" : "data sheet"; }

std::string rate_text(double rate, const Roof& roof) {
  return brief_rate(rate, std::string_view(roof.unit).substr(1));
}

std::string_view operation_text(const Roof& roof) {
  return std::string_view(roof.unit).substr(1, roof.unit.find('/') - 1);
}

std::string intensity_text(double intensity) {
  return intensity < 1e-3 ? fmt::format("{:.2e}", intensity) : brief(intensity);
}

std::string intensity_tick_text(double intensity) {
  const int exponent = exponent_of(intensity);
  if (exponent < -3 || exponent > 4) return fmt::format("1e{}", exponent);
  return with_decimals(intensity, std::max(-exponent, 0));
}

std::string rate_tick_text(double rate) {
  constexpr std::string_view kPrefixes = "kMGTPE";
  const int exponent = exponent_of(rate) + 9;
  if (exponent < 3 || exponent / 3 > std::ssize(kPrefixes)) return fmt::format("1e{}", exponent);
  return fmt::format("1{} {}", std::string(exponent % 3, '0'), kPrefixes[exponent / 3 - 1]);
}

}  // namespace ridge::view
