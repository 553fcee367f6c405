#include "cupti/scheduler.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <ranges>
#include <utility>

#include "collect/nvidia/likeness.h"

namespace ridge::collect::nvidia {
namespace {

using protocol::Method;

/// How many shapes are replayed at their first dispatch. A program that waits after each kernel or
/// two is a benchmark or a test rather than a pipeline, and each wait earns it more.
constexpr int kFirstReplays = 8;
constexpr int kFirstReplaysAfterWait = 2;

/// The least sites, with these shares of the time together, are not worth a rotation or a replay.
/// The user's own kernels are always worth a rotation.
constexpr double kUnrotatedTail = 0.01;
constexpr double kUnreplayedTail = 0.04;

/// A dispatch with this share of the GPU's time is too important to wait for a loop that may end.
constexpr double kHotShare = 0.05;
/// Twins give the terms of one ratio, and so must be nearer in time than other like dispatches.
constexpr double kTwinSpread = 1.05;
constexpr double kTwinJitterNs = 100;
/// So many twins have turns enough for a rotation, even if each comes only once in a step.
constexpr size_t kEnoughTwins = 3;
/// A library's site must come this often before it is rehearsed without a replay.
constexpr uint64_t kDispatchesOfLibrary = 4;
/// In a small loop it must also have taken so long, which filling a model's weights seldom does.
constexpr double kProvenNs = 1e6;
/// A site that has come this often will likely come as often again, which a rotation needs.
constexpr uint64_t kDispatchesOfLongLoop = 16;

/// These serve a kernel whose shape keeps changing, as attention's does while a text grows. After
/// a few measurements, each stands for any shape that takes as long. If many shapes pass with none,
/// and have some share of the time, the next is replayed.
constexpr size_t kMeasurementsOfOwnShape = 4;
constexpr uint32_t kManyShapes = 8;
constexpr double kShareOfManyShapes = 0.005;
constexpr int kMostReplaysPerKernel = 24;

/// A site waits so long for a range. A model's first step may launch it once for each layer.
constexpr uint64_t kMostDispatchesBeforeRange = 256;
/// A layer of a model has at least so many kinds of work.
constexpr size_t kKernelsOfLayer = 12;
/// A kernel that a range may yet count must have more shapes before one is replayed.
constexpr uint32_t kManyShapesBeforeRange = 32;

/// How many dispatches of a shape are counted where the application runs once for each pass.
constexpr uint64_t kDispatchesPerPass = 16;

/// A kernel is listed once it has this share of the GPU's time. Nearly any has at first, so each
/// listing raises the share, which bounds the cost and yet never shuts out a kernel that matters.
constexpr double kListedShare = 0.01;
constexpr double kListedShareOfLibrary = 0.04;
constexpr double kListedShareStep = 0.0025;
/// It is listed again for a dispatch that takes so many times as long, as one after a warm-up may.
constexpr double kRelistedRatio = 2;
/// A rehearsal is timed on the host, with the launch and the wait.
constexpr double kRehearsalAddsNs = 100'000;

/// The 2nd, 4th, 16th, 64th and so on, since the work of a site may change as the program goes.
bool is_reviewed(uint64_t dispatch) {
  return dispatch == 2 ||
         (dispatch > 1 && std::has_single_bit(dispatch) && std::countr_zero(dispatch) % 2 == 0);
}

}  // namespace

Scheduler::Scheduler(const protocol::Request& request, Tracer& tracer)
    : method_(request.method),
      listings_(request.listings),
      counts_all_(method_ != Method::kCheapest || !request.filter.kernels.empty()),
      tracer_(tracer),
      first_replays_left_(request.is_second_try ? INT_MAX : kFirstReplays) {}

Scheduler::Decision Scheduler::choose(const Dispatch& dispatch) {
  const std::scoped_lock lock(mutex_);
  // What the user chose by number is not subject to any bound.
  const bool is_unbounded = method_ == Method::kReplayEach;
  Site* site = sites_.visit(dispatch.kernel, dispatch.shape, dispatch.history, is_unbounded);
  if (site == nullptr) return {};
  Need need = need_now(*site, dispatch);
  if (need == Need::kReplay && method_ == Method::kCheapest && dispatch.uses_heap()) {
    need = Need::kNothing;
    if (!site->unsteady && !site->was_rotated) site->need = Need::kRotation;
  }

  if (need == Need::kReplay && (is_unbounded || site->kernel->replays++ < kMostReplaysPerKernel)) {
    return {Choice{site->id, true}, rehearsal_for(*site, dispatch)};
  }
  if (need == Need::kRange) {
    pass_in_range(*site, dispatch.call);
    return {.opens_range = site->id};
  }
  // A turn of a rotation must find the caches as the program leaves them, and so can wait.
  if ((std::exchange(site->is_rehearsal_overdue, false) || is_reviewed(site->dispatches)) &&
      site->duration_ns > 0 &&
      (!dispatch.is_of_library || site->dispatches >= kDispatchesOfLibrary)) {
    if (const auto rehearsal = rehearsal_for(*site, dispatch)) return {.rehearse = rehearsal};
  }
  if (need == Need::kRotation) return {Choice{site->leader, false, site->id}};
  watch_for_review(*site, dispatch.call);
  return {.plan_ahead = dispatch.is_of_library && !std::exchange(has_seen_library_, true) &&
                        !dispatch.may_open_range(),
          .is_awaited = site->is_awaited};
}

std::optional<uint32_t> Scheduler::join_range(const Dispatch& dispatch) {
  const std::scoped_lock lock(mutex_);
  Site* site =
      sites_.visit(dispatch.kernel, dispatch.shape, dispatch.history, /*is_unbounded=*/false);
  if (site == nullptr) return std::nullopt;
  pass_in_range(*site, dispatch.call);
  return site->id;
}

void Scheduler::pass_in_range(Site& site, uint32_t call) {
  tracer_.watch(call);
  site.watched_call = call;
  site.is_rehearsal_overdue |= is_reviewed(site.dispatches);
}

std::vector<size_t> Scheduler::choose_from_range(std::span<const Range::Launch> launches) {
  const std::scoped_lock lock(mutex_);
  std::vector<TimedLaunch> timed;
  for (const Range::Launch& launch : launches) {
    Site& site = sites_[launch.site];
    // Its review may have fallen in the range.
    site.is_awaited = true;
    // The trace has lost this launch, and so perhaps other work that a replay would need.
    const std::optional<double> duration = tracer_.duration_of(launch.call);
    if (!duration) break;
    site.duration_ns = *duration;
    timed.push_back({&site, *duration});
  }
  std::vector<size_t> chosen = choose_uncovered(timed);
  const bool is_worthwhile = is_worth_replaying(timed, chosen);
  if (is_piece_of_early_step(timed)) {
    // A later step will likely give all the pieces at once. But the first may be of a prompt, which
    // never comes again.
    const bool takes_piece = is_worthwhile && chosen.size() >= kKernelsOfLayer &&
                             !std::exchange(has_replayed_piece_, true);
    return takes_piece ? chosen : std::vector<size_t>();
  }
  has_replayed_step_ |= is_worthwhile;
  if (is_worthwhile) return chosen;
  for (const size_t index : chosen) timed[index].site->kernel->shuns_ranges = true;
  return {};
}

/// A model of many layers may take few steps, so its pieces are not put off.
bool Scheduler::is_piece_of_early_step(std::span<const TimedLaunch> range) const {
  return std::ranges::any_of(range, [&](const TimedLaunch& launch) {
    return range.front().site->dispatches < kDispatchesOfLongLoop && launch.site->dispatches > 1 &&
           sites_.is_growing(*launch.site);
  });
}

Sites::Need Scheduler::need_now(Site& site, const Dispatch& dispatch) {
  const Sites::Shape& shape = *site.shape;
  if (method_ == Method::kRotation) {
    if (site.dispatches == 1) site.need = Need::kRotation;
    return site.need;
  }
  if (method_ == Method::kReplayEach) return Need::kReplay;
  if (method_ == Method::kOnePass) {
    return shape.dispatches <= kDispatchesPerPass ? Need::kRotation : Need::kNothing;
  }
  if (shape.dispatches == 1) return need_of_new_shape(site, dispatch);
  if (site.need == Need::kRotation) return sites_.has_settled(site) ? site.need : Need::kNothing;
  if (site.need == Need::kReplay) return std::exchange(site.need, Need::kNothing);

  Need need = Need::kNothing;
  const bool is_back = site.is_awaited && !sites_.is_in_small_loop(site);
  if (is_back || is_reviewed(site.dispatches)) {
    need = review(site, dispatch, site.watched_call);
    if (need == Need::kRotation) site.need = need;
  } else if (shape.dispatches == 2 && shape.first_call) {
    need = review(site, dispatch, shape.first_call);
  }
  return need == Need::kRotation ? Need::kNothing : need;
}

Sites::Need Scheduler::need_of_new_shape(const Site& site, const Dispatch& dispatch) {
  if (method_ == Method::kReplay) return Need::kReplay;
  if (first_replays_left_ > 0 && !dispatch.is_of_library) {
    --first_replays_left_;
    return Need::kReplay;
  }
  const Sites::Kernel& kernel = *site.kernel;
  const bool is_elusive = kernel.shapes >= kManyShapes && kernel.measurements.empty() &&
                          tracer_.total_ns(dispatch.symbol) > kShareOfManyShapes * total_ns();
  if (!is_elusive) return Need::kNothing;
  const bool can_wait = kernel.shapes < kManyShapesBeforeRange && prefers_range(site, dispatch);
  return can_wait ? Need::kNothing : Need::kReplay;
}

/// Judges a site by the time of an earlier, undisturbed dispatch.
Sites::Need Scheduler::review(Site& site, const Dispatch& dispatch, std::optional<uint32_t> call) {
  const std::optional<double> duration = call ? tracer_.duration_of(*call) : std::nullopt;
  if (duration) site.duration_ns = *duration;
  site.is_passed_over = site.is_awaited = false;
  std::vector<Sites::Measurement>& measurements = site.kernel->measurements;
  const bool takes_any_shape = !counts_all_ && measurements.size() >= kMeasurementsOfOwnShape;
  const auto covers = [&](const Sites::Measurement& one) {
    if (!duration) return one.shape == site.shape;
    return (one.shape == site.shape || takes_any_shape) && stands_for(one.duration_ns, *duration);
  };
  auto covering = measurements | std::views::filter(covers);
  if (!covering) return need_of_uncovered(site, dispatch);

  const bool can_rotate = method_ == Method::kCheapest && !dispatch.is_of_library &&
                          !site.unsteady && !site.was_rotated &&
                          site.dispatches >= kDispatchesOfLongLoop;
  if (!can_rotate || !std::ranges::all_of(covering, &Sites::Measurement::is_distorted)) {
    return Need::kNothing;
  }
  // One site does it for all that are like it.
  covering.front().is_distorted = false;
  return Need::kRotation;
}

Sites::Need Scheduler::need_of_uncovered(Site& site, const Dispatch& dispatch) {
  if (method_ == Method::kReplay || site.unsteady || site.was_rotated) return Need::kReplay;
  if (!sites_.is_in_small_loop(site) && prefers_range(site, dispatch)) return need_of_range(site);
  const std::vector<Site*> twins = find_twins(site);
  for (const Site* twin : twins) {
    if (twin->need != Need::kRotation) continue;
    site.leader = twin->leader;
    return Need::kRotation;
  }
  const bool is_proven = site.dispatches >= kDispatchesOfLongLoop && site.time_ns() >= kProvenNs;
  site.is_awaited = dispatch.is_of_library && !is_proven && sites_.is_in_small_loop(site);
  if (site.is_awaited) return Need::kNothing;
  // A site of an outer loop comes once in a step, and a program may take fewer steps than passes.
  const bool is_rare = twins.size() < kEnoughTwins && sites_.is_in_outer_loop(site);
  const bool replay = is_rare || sites_.is_in_short_loop(site) ||
                      (!dispatch.is_of_library && site.duration_ns >= kHotShare * total_ns());
  site.is_passed_over = !counts_all_ && (replay || dispatch.is_of_library) &&
                        site.duration_ns > 0 &&
                        sites_.fits_in_tail(site, replay ? kUnreplayedTail : kUnrotatedTail);
  if (site.is_passed_over) return Need::kNothing;
  return replay ? Need::kReplay : Need::kRotation;
}

bool Scheduler::prefers_range(const Site& site, const Dispatch& dispatch) {
  return dispatch.is_of_library && !site.kernel->shuns_ranges &&
         site.dispatches < kMostDispatchesBeforeRange && dispatch.may_open_range();
}

/// Growth ends a range, so none is opened while it goes on. The first is to come anyway, and so
/// any site may open it.
Sites::Need Scheduler::need_of_range(Site& site) {
  site.is_passed_over =
      has_replayed_step_ && site.duration_ns > 0 && sites_.fits_in_tail(site, kUnrotatedTail);
  if (site.is_passed_over) return Need::kNothing;
  site.is_awaited = true;
  return sites_.is_growing(site) ? Need::kNothing : Need::kRange;
}

/// A site that has come only once has not been reviewed, but its time was kept for that.
std::vector<Sites::Site*> Scheduler::find_twins(Site& site) {
  std::vector<Site*> twins;
  for (const uint32_t id : site.shape->sites) {
    Site& other = sites_[id];
    if (other.duration_ns == 0 && other.watched_call) {
      other.duration_ns = tracer_.duration_of(*other.watched_call).value_or(0);
    }
    const auto [shorter, longer] = std::minmax(site.duration_ns, other.duration_ns);
    const bool is_live = other.need == Need::kRotation || other.latest > site.previous;
    if (is_live && shorter > 0 && longer <= kTwinSpread * shorter + kTwinJitterNs) {
      twins.push_back(&other);
    }
  }
  return twins;
}

void Scheduler::watch_for_review(Site& site, uint32_t call) {
  if (!is_reviewed(site.dispatches + 1)) return;
  tracer_.watch(call);
  site.watched_call = call;
  if (site.shape->dispatches == 1) site.shape->first_call = call;
}

std::optional<Rehearsal> Scheduler::rehearsal_for(const Site& site, const Dispatch& dispatch) {
  if (listings_ == protocol::Listings::kNone) return std::nullopt;
  const bool is_chosen = listings_ == protocol::Listings::kAll;
  const double first_share = dispatch.is_of_library ? kListedShareOfLibrary : kListedShare;
  double lacking_ns = is_chosen ? 0 : (first_share + kListedShareStep * listed_) * total_ns();
  double least_ns = 0;
  if (const std::optional<uint32_t> listed = site.code->listed_site) {
    if (sites_[*listed].duration_ns == 0) return std::nullopt;
    least_ns = kRelistedRatio * sites_[*listed].duration_ns;
    if (site.duration_ns == 0) least_ns += kRehearsalAddsNs;
  } else {
    for (const uint32_t other : site.code->sites) {
      if (other != site.id) lacking_ns -= sites_[other].time_ns();
    }
  }
  least_ns = std::max(least_ns, lacking_ns / static_cast<double>(site.dispatches));
  if (site.duration_ns > 0 && site.duration_ns < least_ns) return std::nullopt;
  return Rehearsal{site.id, site.duration_ns, least_ns, is_chosen};
}

bool Scheduler::has_launched(CUfunction function) {
  const std::scoped_lock lock(mutex_);
  return sites_.has_launched(function);
}

void Scheduler::note_call(CallKind kind) {
  const std::scoped_lock lock(mutex_);
  if (kind == CallKind::kAllocates) sites_.note_growth();
  if (kind == CallKind::kFrees) sites_.note_release();
  if (kind != CallKind::kWait) return;
  first_replays_left_ = std::max(first_replays_left_, kFirstReplaysAfterWait);
  sites_.note_wait();
}

void Scheduler::note_complete(uint32_t id, Sites::Measurement measurement) {
  const std::scoped_lock lock(mutex_);
  Site& site = sites_[id];
  counted_ns_ += measurement.duration_ns;
  for (const uint32_t other : site.shape->sites) {
    Site& twin = sites_[other];
    if (twin.leader != site.leader) continue;
    twin.was_rotated |= std::exchange(twin.need, Need::kNothing) == Need::kRotation;
  }
  site.duration_ns = measurement.duration_ns;
  measurement.shape = site.shape;
  site.kernel->measurements.push_back(measurement);
}

void Scheduler::note_listed(uint32_t id) {
  const std::scoped_lock lock(mutex_);
  ++listed_;
  sites_[id].code->listed_site = id;
}

void Scheduler::note_unsteady(uint32_t id) {
  const std::scoped_lock lock(mutex_);
  for (const uint32_t other : sites_[id].shape->sites) {
    Site& site = sites_[other];
    if (site.leader != id || std::exchange(site.unsteady, true)) continue;
    site.need = method_ == Method::kRotation ? Need::kNothing : Need::kReplay;
  }
}

}  // namespace ridge::collect::nvidia
