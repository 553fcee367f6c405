#pragma once

// A marker is a named range of a host thread's time, which a program records with ROCTx or NVTX.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/timeline/busy_time.h"
#include "base/finger.h"
#include "model/names.h"
#include "model/recording.h"

namespace ridge::analysis {

/// Gives the index in `names` of each text, which is added if it is new.
std::vector<uint32_t> intern_all(const std::vector<std::string>& texts, Names& names);

/// This holds the innermost marker that was open when each dispatch of a recording was launched.
struct DispatchMarkers {
  Names names;
  /// These index `names`, or are kNoRow. There are none if the recording has no ranges.
  std::vector<uint32_t> of_dispatch;
};

/// Markers finds the marker ranges that the host was in. Ranges count as one marker if their names
/// are equal but for the serial numbers that PyTorch appends.
class Markers {
 public:
  /// A Point is a moment on one thread.
  struct Point {
    uint32_t thread = 0;
    int64_t time = 0;

    auto operator<=>(const Point&) const = default;
  };

  /// The timeline must outlive it.
  explicit Markers(const Timeline& timeline);

  const Names& names() const { return names_; }
  /// Gives an index of names(), or kNoRow for a mark or for no range at all.
  uint32_t marker_of(uint32_t range) const {
    return range == kNoRow ? kNoRow : marker_of_range_[range];
  }

  /// Says where a kernel was launched, if the trace tells.
  std::optional<Point> launch_of(const Timeline::Kernel& kernel) const;
  DispatchMarkers of_dispatches(size_t dispatch_count) const;
  /// Gives the innermost range of a thread that covers at least half of `window`, or kNoRow.
  uint32_t covering(uint32_t thread, const Period& window) const;
  /// Gives the thread that holds the ranges of this one's whole process, or kNoRow.
  uint32_t process_of(uint32_t thread) const { return process_of_thread_[thread]; }

 private:
  /// From `start` on, the innermost range is this one, or kNoRow.
  struct Step {
    int64_t start = 0;
    uint32_t range = kNoRow;
  };

  void add_steps(std::vector<uint32_t>& ranges, std::vector<Step>& steps);
  uint32_t innermost_on(uint32_t thread, int64_t time, Finger& finger) const;
  uint32_t innermost(const Point& point, Finger& finger) const;

  const Timeline& timeline_;
  Names names_;
  std::vector<uint32_t> marker_of_range_;
  /// This is the innermost range that was open when each began.
  std::vector<uint32_t> parent_;
  std::vector<std::vector<Step>> steps_by_thread_;
  std::vector<uint32_t> process_of_thread_;
};

}  // namespace ridge::analysis
