#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/timeline/busy_time.h"
#include "catalog/definitions.h"
#include "model/timeline.h"
#include "report/description/enum_names.h"

namespace ridge::analysis {

/// Host calls are the program's calls of the GPU's runtime. data/timeline.yaml gives each a kind.
BOOST_DEFINE_FIXED_ENUM_CLASS(CallKind, uint8_t, kLaunches, kSynchronization, kAsyncCopies,
                              kBlockingCopies, kAllocation, kOther)

/// HostCalls holds those that the program made itself, and not the runtime for it.
class HostCalls {
 public:
  struct Call : Period {
    /// This is an index of Timeline::names.
    uint32_t name = 0;
    CallKind kind = CallKind::kOther;
  };

  HostCalls(const Timeline& timeline, const TimelineDefinitions& definitions);

  /// Gives each thread's calls, in order.
  const std::vector<std::vector<Call>>& by_thread() const { return by_thread_; }
  std::span<const Call> within(uint32_t thread, const Period& window, Finger& finger) const {
    return parts_within(by_thread_[thread], window, finger);
  }
  /// Gives the thread with the most calls, or kNoRow if the runtime's calls were not traced.
  uint32_t main_thread() const { return main_thread_; }

 private:
  std::vector<std::vector<Call>> by_thread_;
  uint32_t main_thread_ = kNoRow;
};

}  // namespace ridge::analysis
