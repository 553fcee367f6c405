#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/timeline/busy_time.h"
#include "model/names.h"
#include "model/recording.h"

namespace ridge::analysis {

/// The index in `names` of each text, which is added if it is new.
std::vector<uint32_t> intern_all(const std::vector<std::string>& texts, Names& names);

/// The innermost marker around the launch of each dispatch of a recording.
struct DispatchMarkers {
  Names names;
  /// Indexes of `names`, or kNoRow. Empty if the recording has no ranges.
  std::vector<uint32_t> of_dispatch;
};

/// Finds the marker ranges that the host was in. Ranges count as one marker if their names are
/// equal but for the serial numbers that PyTorch appends.
class Markers {
 public:
  /// A moment on one thread.
  struct Point {
    uint32_t thread = 0;
    int64_t time = 0;

    auto operator<=>(const Point&) const = default;
  };

  /// The timeline must outlive it.
  explicit Markers(const Timeline& timeline);

  const Names& names() const { return names_; }
  /// An index of names(), or kNoRow for a mark or for no range at all.
  uint32_t marker_of(uint32_t range) const {
    return range == kNoRow ? kNoRow : marker_of_range_[range];
  }

  /// Where a kernel was launched, if the trace tells.
  std::optional<Point> launch_of(const Timeline::Kernel& kernel) const;
  DispatchMarkers of_dispatches(size_t dispatch_count) const;
  /// The innermost range of a thread that covers at least half of `window`, or kNoRow.
  uint32_t covering(uint32_t thread, const Period& window) const;
  /// The thread that holds the ranges which belong to the whole of this one's process, or kNoRow.
  uint32_t process_of(uint32_t thread) const { return process_of_thread_[thread]; }

 private:
  /// From `start` on, the innermost range is this one, or kNoRow.
  struct Step {
    int64_t start = 0;
    uint32_t range = kNoRow;
  };

  void add_steps(std::vector<uint32_t>& ranges, std::vector<Step>& steps);
  uint32_t innermost_on(uint32_t thread, int64_t time) const;
  uint32_t innermost(const Point& point) const;

  const Timeline& timeline_;
  Names names_;
  std::vector<uint32_t> marker_of_range_;
  /// The innermost range that was open when each began.
  std::vector<uint32_t> parent_;
  std::vector<std::vector<Step>> steps_by_thread_;
  std::vector<uint32_t> process_of_thread_;
};

}  // namespace ridge::analysis
