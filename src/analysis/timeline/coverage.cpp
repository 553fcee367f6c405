#include "analysis/timeline/coverage.h"

#include "base/statistics.h"

namespace ridge {
namespace {

/// Enough to draw across a page, and few enough for the streams of many GPUs.
constexpr int64_t kBins = 240;

}  // namespace

void Coverage::add(const Interval& interval) {
  if (interval.length() <= 0) return;
  if (parts_.empty() || interval.start > parts_.back().end) {
    parts_.push_back(interval);
    total_ += interval.length();
  } else if (interval.end > parts_.back().end) {
    total_ += interval.end - parts_.back().end;
    parts_.back().end = interval.end;
  }
}

int64_t Coverage::within(const Interval& window) const {
  int64_t sum = 0;
  for (const Interval& part : parts_within(parts_, window)) sum += part.overlap(window);
  return sum;
}

int64_t Coverage::overlap(const Coverage& other) const {
  int64_t sum = 0;
  for (const Interval& part : parts_) sum += other.within(part);
  return sum;
}

BusyBins Coverage::bins(const Interval& window) const {
  const int64_t length = window.length();
  const int64_t count = std::min(kBins, length);
  const auto edge = [&](int64_t bin) {
    return window.start + length / count * bin + length % count * bin / count;
  };
  BusyBins percents;
  for (int64_t i = 0; i < count; ++i) {
    const Interval bin{edge(i), edge(i + 1)};
    percents.push_back(percent_of(within(bin), bin.length()));
  }
  return percents;
}

}  // namespace ridge
