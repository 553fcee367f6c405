#include "analysis/timeline/busy_time.h"

#include "base/statistics.h"

namespace ridge::analysis {

void BusyTime::add(const Period& period) {
  if (period.length() <= 0) return;
  if (parts_.empty() || period.start > parts_.back().end) {
    parts_.push_back(period);
    total_ += period.length();
  } else if (period.end > parts_.back().end) {
    total_ += period.end - parts_.back().end;
    parts_.back().end = period.end;
  }
}

int64_t BusyTime::within(const Period& window) const {
  int64_t sum = 0;
  for (const Period& part : parts_within(parts_, window)) sum += part.overlap(window);
  return sum;
}

int64_t BusyTime::overlap(const BusyTime& other) const {
  int64_t sum = 0;
  for (const Period& part : parts_) sum += other.within(part);
  return sum;
}

BusyBins BusyTime::bins(const Period& window) const {
  // Enough to draw across a page, and few enough for the streams of many GPUs.
  constexpr int64_t kBins = 240;
  const int64_t length = window.length();
  const int64_t count = std::min(kBins, length);
  const auto edge = [&](int64_t bin) {
    return window.start + length / count * bin + length % count * bin / count;
  };
  BusyBins percents;
  for (int64_t i = 0; i < count; ++i) {
    const Period bin{edge(i), edge(i + 1)};
    percents.push_back(percent_of(within(bin), bin.length()));
  }
  return percents;
}

}  // namespace ridge::analysis
