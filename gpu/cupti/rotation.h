#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace ridge::collect::nvidia {

/// Lets passes take turns across the rounds of a loop.
///
/// Programming the counters for a pass takes twenty times as long as counting a dispatch under it.
/// So all the sites of a loop share one pass, until one comes that has had it. The innermost loop
/// thus sets the pace, and each layer of a model has a pass of its own.
class Rotation {
 public:
  enum class Progress { kGoingOn, kComplete, kUnsteady };

  /// Leaving the first pass is dear, so sites that start together take that one together.
  explicit Rotation(size_t passes) : passes_(passes) {}

  /// The pass for this dispatch of a site, or nothing if it is to run uncounted. It comes
  /// from `origin`, which is the site or a twin.
  std::optional<size_t> take_turn(uint32_t site, uint32_t origin);
  /// The dispatch was not counted after all.
  void return_turn(uint32_t site, size_t pass) { sites_.at(site).wants[pass] = true; }

  /// Notes that a turn has been read. Not every pass gives a time.
  Progress finish_turn(uint32_t site, size_t pass, std::optional<double> duration_ns);
  /// The shortest of a site's times.
  double duration_of(uint32_t site) const { return sites_.at(site).shortest; }

 private:
  struct Site {
    std::vector<bool> wants;
    /// By pass, of the turns that have been read. 0 where there is no time.
    std::map<size_t, double> durations;
    double shortest = std::numeric_limits<double>::infinity();
    int retakes = 0;
    bool unsteady = false;
  };

  size_t passes_;
  size_t pass_ = 0;
  /// These have come, and these have had a turn, since the pass was changed.
  std::set<uint32_t> origins_in_pass_;
  std::set<uint32_t> sites_in_pass_;
  std::map<uint32_t, Site> sites_;
};

}  // namespace ridge::collect::nvidia
