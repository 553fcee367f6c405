#pragma once

#include <boost/describe.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "collect/plan/dispatch_filter.h"

namespace ridge::collect::nvidia::protocol {

inline constexpr char kRequestFile[] = "request.json";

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
BOOST_DESCRIBE_ENUM(Method, kCheapest, kReplay, kReplayEach, kRotation, kOnePass)

/// What Ridge asks of each process of one execution. It travels as JSON.
struct Request {
  /// Counters that are best read together. Empty to count nothing.
  std::vector<std::vector<std::string>> groups;
  Method method = Method::kCheapest;
  int32_t pass = 0;
  DispatchFilter filter;
  /// Also record copies, calls and NVTX ranges.
  bool timeline = false;
};
BOOST_DESCRIBE_STRUCT(Request, (), (groups, method, pass, filter, timeline))

}  // namespace ridge::collect::nvidia::protocol
