#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <vector>

namespace ridge::collect::nvidia {

/// Lets passes take turns across the rounds of a loop.
///
/// Programming the counters for a pass takes twenty times as long as counting a dispatch under it.
/// So all the sites of a loop share one pass for a round, which ends when they have all had it.
class Rotation {
 public:
  enum class Progress { kGoingOn, kComplete, kUnsteady };

  /// The last pass is put off for as long as any other is wanted.
  explicit Rotation(size_t passes) : passes_(passes) {}

  /// The pass for this dispatch of a site, or nothing if it is to run uncounted.
  std::optional<size_t> take_turn(uint32_t site);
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
    uint64_t last_round = 0;
    int retakes = 0;
    bool unsteady = false;
  };

  /// Whether it wants more passes, and has come lately.
  bool is_live(const Site& site) const;
  size_t live_sites() const;
  bool is_wanted(size_t pass) const;
  void start_round();

  size_t passes_;
  size_t pass_ = 0;
  uint64_t round_ = 0;
  /// Dispatches since the last that was counted.
  size_t skipped_ = 0;
  std::map<uint32_t, Site> sites_;
};

}  // namespace ridge::collect::nvidia
