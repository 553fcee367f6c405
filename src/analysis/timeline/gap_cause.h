#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "analysis/timeline/host_calls.h"
#include "analysis/timeline/operations.h"

namespace ridge::analysis {

enum class Cause : uint8_t {
  kLaunches,
  kGraphs,
  kSynchronization,
  kCopies,
  kDeviceCopies,
  kAllocation,
  kRuntime,
  kHost,
  kDependency,
  kUntraced,
};

/// In the order of Cause.
inline constexpr auto kCauseNames = std::to_array<std::string_view>(
    {"launches", "graphs", "synchronization", "copies", "device_copies", "allocation", "runtime",
     "host", "dependency", "untraced"});

/// Says why a GPU had no kernel to run, from what the launching thread did meanwhile.
class GapCauses {
 public:
  struct Diagnosis {
    Cause cause = Cause::kUntraced;
    /// The call most to blame, as an index of Timeline::names, or kNoRow.
    uint32_t call = kNoRow;
  };

  /// Both must outlive it.
  GapCauses(const GpuOperations& operations, const HostCalls& calls, int64_t most_launch_ns);

  Diagnosis diagnose(const Gap& gap) const;
  /// The thread that launched the kernel which ends a gap, or else the main one. kNoRow if the
  /// runtime was not traced.
  uint32_t thread_of(const Gap& gap) const;

 private:
  std::optional<Cause> copying_in(const Gap& gap) const;

  const GpuOperations& operations_;
  const HostCalls& calls_;
  int64_t most_launch_ns_;
  BusyTime copies_;
  /// Those of them that the host's memory has no part in.
  BusyTime device_copies_;
};

}  // namespace ridge::analysis
