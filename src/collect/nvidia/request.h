#pragma once

#include <boost/describe.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "collect/plan/dispatch_filter.h"

namespace ridge::collect::nvidia::protocol {

inline constexpr char kRequestFile[] = "request.json";

/// Ridge leaves a request for the injected library. Its method says how dispatches get counters.
enum class Method {
  /// Each kernel gets replay or rotation, whichever costs less.
  kCheapest,
  kReplay,
  /// All that the filter takes is replayed, because the user chose the dispatches one by one.
  kReplayEach,
  kRotation,
  /// The same dispatches are counted in every execution, for Request::pass alone.
  kOnePass,
};
BOOST_DESCRIBE_ENUM(Method, kCheapest, kReplay, kReplayEach, kRotation, kOnePass)

/// These kernels have their instructions measured.
enum class Listings {
  kNone,
  kTop,
  /// The user has named the kernels, or asked for every one.
  kAll,
};
BOOST_DESCRIBE_ENUM(Listings, kNone, kTop, kAll)

/// A Request is what Ridge asks of each process of one execution. It travels as JSON.
struct Request {
  /// Each group's counters are best read together. With no groups, nothing is counted.
  std::vector<std::vector<std::string>> groups;
  Method method = Method::kCheapest;
  int32_t pass = 0;
  DispatchFilter filter;
  /// The process also records copies, calls and NVTX ranges.
  bool timeline = false;
  Listings listings = Listings::kNone;
  /// These globs match the kernels that are not counted at first sight.
  std::vector<std::string> libraries;
  /// An earlier execution has shown that these kernels matter, so each shape is replayed at once.
  bool is_second_try = false;
};
BOOST_DESCRIBE_STRUCT(Request, (),
                      (groups, method, pass, filter, timeline, listings, libraries, is_second_try))

}  // namespace ridge::collect::nvidia::protocol
