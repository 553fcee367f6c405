#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "collect/launch_filter.h"

namespace ridge::nvidia::protocol {

/// How launches get their counters.
enum class Method {
  /// Replay or rotation, whichever costs less for each kernel.
  kCheapest,
  kReplay,
  /// Replays all that the filter takes, because the user chose the launches one by one.
  kReplayEach,
  kRotation,
  /// Counts the same launches in every execution, for Request::pass alone.
  kOnePass,
};

/// What Ridge asks of each process of one execution.
struct Request {
  /// Counters that are best read together. Empty to count nothing.
  std::vector<std::vector<std::string>> groups;
  Method method = Method::kCheapest;
  int32_t pass = 0;
  LaunchFilter filter;
  /// Also record copies, calls and NVTX ranges.
  bool timeline = false;
};

}  // namespace ridge::nvidia::protocol
