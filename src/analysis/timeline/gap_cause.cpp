#include "analysis/timeline/gap_cause.h"

namespace ridge {
namespace {

Cause cause_of(CallKind kind) {
  switch (kind) {
    case CallKind::kLaunch:
      return Cause::kLaunches;
    case CallKind::kSynchronization:
      return Cause::kSynchronization;
    case CallKind::kAsyncCopy:
    case CallKind::kBlockingCopy:
      return Cause::kCopies;
    case CallKind::kAllocation:
      return Cause::kAllocation;
    case CallKind::kOther:
      break;
  }
  return Cause::kRuntime;
}

/// The time of one gap by cause.
class Shares {
 public:
  void add(Cause cause, int64_t time, uint32_t call = kNoRow) {
    Share& share = shares_[static_cast<size_t>(cause)];
    share.time += time;
    if (call != kNoRow && time > share.call_time) {
      share.call = call;
      share.call_time = time;
    }
  }

  GapCauses::Diagnosis of(Cause cause) const {
    return {cause, shares_[static_cast<size_t>(cause)].call};
  }

  Cause largest() const {
    return static_cast<Cause>(std::ranges::max_element(shares_, {}, &Share::time) -
                              shares_.begin());
  }

 private:
  struct Share {
    int64_t time = 0;
    uint32_t call = kNoRow;
    int64_t call_time = -1;
  };

  std::array<Share, kCauseNames.size()> shares_;
};

}  // namespace

uint32_t GapCauses::thread_of(const Gap& gap) const {
  const Timeline::Span* launch = operations_.call_of(*gap.before);
  return launch == nullptr ? calls_.main_thread() : launch->thread;
}

GapCauses::Diagnosis GapCauses::diagnose(const Gap& gap) const {
  const bool is_copying = 2 * copies_.within(gap) >= gap.length();
  const uint32_t thread = thread_of(gap);
  if (thread == kNoRow) {
    if (is_copying) return {Cause::kCopies};
    return {gap.length() <= most_launch_ns_ ? Cause::kLaunches : Cause::kUntraced};
  }

  // The host is to blame until it has launched the kernel, and the GPU from then on.
  const Timeline::Span* launch = operations_.call_of(*gap.before);
  const int64_t launched =
      launch == nullptr ? gap.end : std::clamp(launch->end, gap.start, gap.end);
  const int64_t latency = std::min(gap.end - launched, most_launch_ns_);
  Shares shares;
  shares.add(Cause::kLaunches, latency, launch == nullptr ? kNoRow : launch->name);
  shares.add(Cause::kDependency, gap.end - launched - latency);

  const Period hosts_part{gap.start, launched};
  int64_t outside_calls = hosts_part.length();
  uint32_t wait = kNoRow;
  for (const HostCalls::Call& call : calls_.within(thread, hosts_part)) {
    const int64_t time = call.overlap(hosts_part);
    if (time == 0) continue;
    shares.add(cause_of(call.kind), time, call.name);
    outside_calls -= time;
    if (call.kind == CallKind::kSynchronization || call.kind == CallKind::kBlockingCopy) {
      wait = call.name;
    }
  }
  shares.add(Cause::kHost, outside_calls);

  if (is_copying) return shares.of(Cause::kCopies);
  const Cause largest = shares.largest();
  // Where the launch leads, both its call and its latency may take their time.
  const int64_t usual = largest == Cause::kLaunches ? 2 * most_launch_ns_ : most_launch_ns_;
  if (largest == Cause::kAllocation || gap.length() > usual) return shares.of(largest);
  // A host that has just waited cannot hide the cost of its next launch.
  return wait == kNoRow ? shares.of(Cause::kLaunches) : Diagnosis{Cause::kSynchronization, wait};
}

}  // namespace ridge
