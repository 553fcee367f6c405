#include "analysis/timeline/busy_time.h"

#include "base/ranges.h"
#include "base/statistics.h"

namespace ridge::analysis {

void BusyParts::add(const Period& period) {
  if (const Period fresh = busy_.add(period); fresh.length() > 0) parts_.push_back(fresh);
}

int64_t BusyParts::within(const Period& window) {
  int64_t sum = 0;
  for (const Period& part : parts_within(parts_, window, finger_)) sum += part.overlap(window);
  return sum;
}

BinnedTime::BinnedTime(const Period& window) {
  // Enough to draw across a page, and few enough for the streams of many GPUs.
  constexpr int64_t kBins = 240;
  const int64_t length = window.length();
  const int64_t count = std::min(kBins, length);
  const auto edge = [&](int64_t bin) {
    return window.start + length / count * bin + length % count * bin / count;
  };
  for (int64_t i = 0; i < count; ++i) bins_.push_back({{edge(i), edge(i + 1)}});
}

void BinnedTime::add(const Period& period) {
  const Period fresh = busy_.add(period);
  if (fresh.length() == 0) return;
  for (;; ++open_) {
    bins_[open_].busy += fresh.overlap(bins_[open_]);
    if (fresh.end <= bins_[open_].end) return;
  }
}

BusyBins BinnedTime::percents() const {
  return mapped(bins_, [](const Bin& bin) { return percent_of(bin.busy, bin.length()); });
}

}  // namespace ridge::analysis
