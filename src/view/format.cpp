#include "view/format.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "base/text.h"

namespace ridge::view {

std::string NumberFormat::text(double value, Dimension dimension) const {
  const double shown = scaled(value, dimension);
  if (std::isnan(shown)) return "";
  int places = std::abs(shown) < 999.995 ? 2 : 0;
  if (is_fitted && shown == std::trunc(shown)) {
    places = 0;
  } else if (is_fitted && shown > 0 && shown < 0.1) {
    places = 1 - static_cast<int>(std::floor(std::log10(shown)));
  }
  return with_decimals(shown, decimals.value_or(places));
}

std::string NumberFormat::duration(double nanoseconds) const {
  if (std::isnan(nanoseconds)) return "no time";
  if (!time_unit) return brief_duration(nanoseconds);
  return text(nanoseconds, Dimension::kTime).append(" ").append(time_unit->label);
}

Cell NumberFormat::cell(const Measurement& measurement, Dimension dimension) const {
  Cell result{.tone = Tone::kStrong};
  if (measurement.is_range()) {
    result.text = text(measurement.min, dimension) + " to " + text(measurement.max, dimension);
  } else if (measurement.has_value()) {
    result.text = text(measurement.value, dimension);
  } else {
    result = {std::string(to_string(measurement.missing)), Tone::kMuted};
  }
  if (measurement.impossible) {
    result.tone = Tone::kWarning;
    if (!measurement.is_range()) result.text += '!';
  }
  return result;
}

std::string percent_text(double percent) {
  return std::isnan(percent) ? "" : with_decimals(percent, 1) + '%';
}

Cell percent_cell(double percent) { return {percent_text(percent), Tone::kPlain, percent}; }

std::string bound_text(double speedup) {
  const int decimals = speedup < 3 ? 2 : 1;
  const double scale = std::pow(10, decimals);
  return with_decimals(std::ceil(speedup * scale - 1e-9) / scale, decimals) + 'x';
}

std::string sparkline(const std::vector<double>& percents, size_t width) {
  constexpr auto kBars =
      std::to_array<std::string_view>({"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"});
  const size_t group = (percents.size() + width - 1) / width;
  std::string line;
  for (size_t first = 0; first < percents.size(); first += group) {
    const auto part = std::span(percents).subspan(first, std::min(group, percents.size() - first));
    const double mean = std::reduce(part.begin(), part.end()) / static_cast<double>(part.size());
    // Any work at all shows.
    const auto height = static_cast<size_t>(std::lround(mean / 100 * (kBars.size() - 1)));
    line += kBars[mean > 0 ? std::max<size_t>(height, 1) : 0];
  }
  return line;
}

std::vector<std::string> wrapped(std::string_view text, size_t width) {
  const std::string safe = printable(replace_all(text, "\n", " "));
  std::vector<std::string> lines(1);
  for (const std::string_view word : split(safe, ' ')) {
    if (!lines.back().empty() && display_width(lines.back()) + 1 + display_width(word) > width) {
      lines.emplace_back();
    }
    lines.back().append(lines.back().empty() ? "" : " ").append(word);
  }
  return lines;
}

}  // namespace ridge::view
