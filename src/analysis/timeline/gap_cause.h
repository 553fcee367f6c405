#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "analysis/timeline/host_calls.h"
#include "analysis/timeline/operations.h"
#include "report/description/enum_names.h"

namespace ridge::analysis {

/// These are the reasons for which a GPU can be idle. docs/internals/timelines.md explains each.
BOOST_DEFINE_FIXED_ENUM_CLASS(Cause, uint8_t, kLaunches, kGraphs, kSynchronization, kCopies,
                              kDeviceCopies, kAllocation, kRuntime, kHost, kDependency, kUntraced)
inline constexpr size_t kCauseCount = static_cast<size_t>(Cause::kUntraced) + 1;
/// Time in which only collectives run is reported as one more cause.
inline constexpr std::string_view kCollectivesCause = "collectives";

/// GapCauses says why a GPU had no kernel to run, from what the launching thread did meanwhile.
class GapCauses {
 public:
  struct Diagnosis {
    Cause cause = Cause::kUntraced;
    /// This call is most to blame. It is an index of Timeline::names, or kNoRow.
    uint32_t call = kNoRow;
  };

  /// Both must outlive it.
  GapCauses(const GpuOperations& operations, const HostCalls& calls, int64_t most_launch_ns);

  /// It is quickest for gaps in the order of time.
  Diagnosis diagnose(const Gap& gap);
  /// Gives the thread that launched the kernel which ends a gap, or else the main one. It is kNoRow
  /// if the runtime was not traced.
  uint32_t thread_of(const Gap& gap) const;

 private:
  std::optional<Cause> copying_in(const Gap& gap);

  const GpuOperations& operations_;
  const HostCalls& calls_;
  int64_t most_launch_ns_;
  /// Each thread has one, for its calls.
  std::vector<Finger> fingers_;
  BusyParts copies_;
  /// The host's memory has no part in these copies.
  BusyParts device_copies_;
};

}  // namespace ridge::analysis
