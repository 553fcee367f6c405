#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "collect/nvidia/request.h"
#include "cupti/listing/rehearsal.h"
#include "cupti/range.h"
#include "cupti/range_choice.h"
#include "cupti/sites.h"
#include "cupti/tracer.h"

namespace ridge::collect::nvidia {

/// Chooses which dispatches of one context to count, and how, and which to rehearse for a listing.
/// Safe to use from any thread.
///
/// A replay gives every counter at once, for the cost of two hundred turns of a rotation. But
/// nothing tells whether a kernel will be launched again. So the first few shapes are replayed at
/// once, which is all that a small program needs, and the others are judged when they come again. A
/// short dispatch that keeps coming is rotated after all, since that leaves the caches as the
/// program has them. A model has too many kernels for either, so they are replayed as a range.
class Scheduler {
 public:
  struct Dispatch {
    /// Numbered by name.
    uint32_t kernel = 0;
    std::string_view symbol;
    /// A library's first kernels mostly set a model up, and so must prove that they matter.
    bool is_of_library = false;
    LaunchShape shape;
    History history{};
    uint32_t call = 0;
    /// A replay would change the results of such a kernel. This is slow, and so is seldom asked.
    std::function<bool()> uses_heap;
    /// So is this.
    std::function<bool()> may_open_range;
  };

  struct Choice {
    /// The counters are this site's.
    uint32_t site = 0;
    /// Otherwise it is counted for one pass.
    bool replay = false;
    /// The dispatch of a rotation comes from here, which may be a twin of the site.
    uint32_t origin = 0;
  };

  struct Decision {
    std::optional<Choice> count;
    std::optional<Rehearsal> rehearse;
    /// Nothing is to be done yet, but a rotation is likely to come.
    bool plan_ahead = false;
    /// The site is to be judged when it has come more often.
    bool is_awaited = false;
    /// A range is to begin with this dispatch, which comes from this site.
    std::optional<uint32_t> opens_range;
  };

  Scheduler(const protocol::Request& request, Tracer& tracer);

  /// Notes a dispatch that is about to be made. May wait for the current context to fall idle.
  Decision choose(const Dispatch& dispatch);

  /// Notes one that joins an open range instead, and gives its site.
  std::optional<uint32_t> join_range(const Dispatch& dispatch);
  /// Gives the launches of a range that are to be counted, as ascending indices. They have all run.
  std::vector<size_t> choose_from_range(std::span<const Range::Launch> launches);

  bool has_launched(CUfunction function);
  /// Notes that the program waits, allocates or frees.
  void note_call(CallKind kind);
  /// A site has all its counters.
  void note_complete(uint32_t site, Sites::Measurement measurement);
  void note_listed(uint32_t site);
  /// The dispatches of a site differ, so they cannot share the passes between them.
  void note_unsteady(uint32_t site);

 private:
  using Site = Sites::Site;
  using Need = Sites::Need;

  Need need_now(Site& site, const Dispatch& dispatch);
  Need need_of_new_shape(const Site& site, const Dispatch& dispatch);
  Need review(Site& site, const Dispatch& dispatch, std::optional<uint32_t> call);
  Need need_of_uncovered(Site& site, const Dispatch& dispatch);
  static bool prefers_range(const Site& site, const Dispatch& dispatch);
  Need need_of_range(Site& site);
  void pass_in_range(Site& site, uint32_t call);
  bool is_piece_of_early_step(std::span<const TimedLaunch> range) const;
  std::vector<Site*> find_twins(Site& site);
  void watch_for_review(Site& site, uint32_t call);
  std::optional<Rehearsal> rehearsal_for(const Site& site, const Dispatch& dispatch);
  double total_ns() { return tracer_.total_ns() + counted_ns_; }

  const protocol::Method method_;
  const protocol::Listings listings_;
  /// The user has named the kernels, or asked for every one.
  const bool counts_all_;
  Tracer& tracer_;
  std::mutex mutex_;
  Sites sites_;
  /// GPU time that the trace lacks.
  double counted_ns_ = 0;
  int first_replays_left_;
  int listed_ = 0;
  bool has_seen_library_ = false;
  bool has_replayed_piece_ = false;
  bool has_replayed_step_ = false;
};

}  // namespace ridge::collect::nvidia
