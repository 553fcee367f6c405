#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "analysis/timeline/host_calls.h"
#include "analysis/timeline/operations.h"

namespace ridge {

enum class Cause : uint8_t {
  kLaunches,
  kSynchronization,
  kCopies,
  kAllocation,
  kRuntime,
  kHost,
  kDependency,
  kUntraced,
};

/// In the order of Cause.
inline constexpr auto kCauseNames =
    std::to_array<std::string_view>({"launches", "synchronization", "copies", "allocation",
                                     "runtime", "host", "dependency", "untraced"});

/// Says why a GPU had no kernel to run, from what the launching thread did meanwhile.
class GapCauses {
 public:
  struct Diagnosis {
    Cause cause = Cause::kUntraced;
    /// The call most to blame, as an index of Timeline::names, or kNoRow.
    uint32_t call = kNoRow;
  };

  /// All must outlive it.
  GapCauses(const GpuOperations& operations, const BusyTime& copies, const HostCalls& calls,
            int64_t most_launch_ns)
      : operations_(operations), copies_(copies), calls_(calls), most_launch_ns_(most_launch_ns) {}

  Diagnosis diagnose(const Gap& gap) const;
  /// The thread that launched the kernel which ends a gap, or else the main one, or kNoRow.
  uint32_t thread_of(const Gap& gap) const;

 private:
  const GpuOperations& operations_;
  const BusyTime& copies_;
  const HostCalls& calls_;
  int64_t most_launch_ns_;
};

}  // namespace ridge
