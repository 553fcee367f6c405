#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "cupti/driver_call.h"

namespace ridge::collect::nvidia {

/// These are the last kernels that a thread launched, newest first and without repeats in a row.
/// They must reach back past a normalisation, which in eager PyTorch is eight kernels.
using History = std::array<CUfunction, 12>;

/// Sites remembers where one context's kernels are launched, how often, and for how long.
///
/// A site is a shape together with its history. That tells apart the places in a loop that launch
/// one shape on different work, as a GEMM with a block for each SM does. Sites of one shape that
/// take as long are twins.
class Sites {
 public:
  enum class Need { kNothing, kReplay, kRotation, kRange };

  struct Shape {
    std::vector<uint32_t> sites;
    uint64_t dispatches = 0;
    /// The number of its last dispatch, among all.
    uint64_t latest = 0;
    /// The call of its first dispatch, unless that was counted.
    std::optional<uint32_t> first_call;
  };

  struct Measurement {
    double duration_ns = 0;
    /// It came from a replay, and a rotation would be truer.
    bool is_distorted = false;
    const Shape* shape = nullptr;
  };

  struct Kernel {
    int replays = 0;
    int sites = 0;
    uint32_t shapes = 0;
    /// It was in a range that had too little else to count.
    bool shuns_ranges = false;
    std::vector<Measurement> measurements;
  };

  /// Code is one compiled form of a kernel.
  struct Code {
    std::vector<uint32_t> sites;
    std::optional<uint32_t> listed_site;
  };

  struct Site {
    uint32_t id = 0;
    /// Its turns add to the rotation of this site, which is itself or a twin.
    uint32_t leader = 0;
    Kernel* kernel = nullptr;
    Code* code = nullptr;
    Shape* shape = nullptr;
    uint64_t dispatches = 0;
    /// Of the last dispatch that was reviewed or counted, or 0.
    double duration_ns = 0;
    /// The numbers of its last two dispatches, among all. A period lies between them.
    uint64_t latest = 0;
    uint64_t previous = 0;
    /// The program had so many allocations and modules at those two.
    int64_t latest_holdings = 0;
    int64_t previous_holdings = 0;
    /// This leaves out periods too short for a layer.
    uint64_t shortest_period = UINT32_MAX;
    /// The call whose time the next review goes by.
    std::optional<uint32_t> watched_call;
    bool unsteady = false;
    /// A site has only one rotation, even if its work changes later.
    bool was_rotated = false;
    /// It was judged too small to count.
    bool is_passed_over = false;
    /// It is to be judged whenever a loop that is not small brings it back.
    bool is_awaited = false;
    /// It came in a range when it could have been rehearsed.
    bool is_rehearsal_overdue = false;
    Need need = Need::kNothing;

    uint64_t period() const { return latest - previous; }
    double time_ns() const { return duration_ns * static_cast<double>(dispatches); }
  };

  /// Notes a dispatch. Gives null once a kernel has too many shapes, unless `is_unbounded`.
  Site* visit(uint32_t kernel, const LaunchShape& shape, const History& history, bool is_unbounded);
  /// Notes that the program has waited for the GPU.
  void note_wait() { last_wait_ = dispatches_; }
  /// Notes that it allocates memory or loads code, and that it frees memory.
  void note_growth() { ++holdings_; }
  void note_release() { --holdings_; }

  bool has_launched(CUfunction function) const { return codes_.contains(function); }
  Site& operator[](uint32_t id) { return sites_[id]; }

  /// Whether this site is small, and with those that were passed over has at most `share` of the
  /// time. Little of start-up is in that time, since a shape is timed only when it comes again.
  bool fits_in_tail(const Site& site, double share) const;

  /// The rest of these judge a site by its last period.
  bool is_in_short_loop(const Site& site) const;
  /// Whether it has too few shapes for a model's layer or step, however many dispatches.
  bool is_in_small_loop(const Site& site) const;
  /// Whether it comes only once while other sites repeat, as a model's layers do in its step.
  bool is_in_outer_loop(const Site& site) const;
  /// Whether the program has taken more than it gave back, as it does only in its first steps.
  bool is_growing(const Site& site) const { return holdings_ > site.previous_holdings; }
  /// Whether its loop is likely to go on.
  bool has_settled(const Site& site) const;

 private:
  uint64_t dispatches_ = 0;
  /// Its value at the last dispatch that was a site's first or second, and at the last wait.
  uint64_t last_novelty_ = 0;
  uint64_t last_wait_ = 0;
  /// These are the program's allocations and modules.
  int64_t holdings_ = 0;
  std::map<uint32_t, Kernel> kernels_;
  std::map<CUfunction, Code> codes_;
  std::map<std::pair<uint32_t, LaunchShape>, Shape> shapes_;
  std::map<std::tuple<uint32_t, LaunchShape, History>, Site*> site_by_key_;
  std::deque<Site> sites_;
};

}  // namespace ridge::collect::nvidia
