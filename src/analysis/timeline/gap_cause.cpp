#include "analysis/timeline/gap_cause.h"

#include <algorithm>
#include <array>

namespace ridge::analysis {
namespace {

Cause cause_of(CallKind kind) {
  switch (kind) {
    case CallKind::kLaunches:
      return Cause::kLaunches;
    case CallKind::kSynchronization:
      return Cause::kSynchronization;
    case CallKind::kAsyncCopies:
    case CallKind::kBlockingCopies:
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
    const auto index = static_cast<size_t>(cause);
    times_[index] += time;
    if (call != kNoRow && time > longest_[index].time) longest_[index] = {call, time};
  }

  GapCauses::Diagnosis of(Cause cause) const {
    return {cause, longest_[static_cast<size_t>(cause)].name};
  }

  Cause largest() const {
    return static_cast<Cause>(std::ranges::find(times_, std::ranges::max(times_)) - times_.begin());
  }

 private:
  struct Call {
    uint32_t name = kNoRow;
    int64_t time = -1;
  };

  std::array<int64_t, kCauseCount> times_{};
  std::array<Call, kCauseCount> longest_;
};

}  // namespace

GapCauses::GapCauses(const GpuOperations& operations, const HostCalls& calls,
                     int64_t most_launch_ns)
    : operations_(operations),
      calls_(calls),
      most_launch_ns_(most_launch_ns),
      fingers_(calls.by_thread().size()) {
  using enum Timeline::CopyKind;
  for (const Operation& operation : operations.all) {
    if (!operation.is_copy) continue;
    copies_.add(operation);
    const Timeline::CopyKind kind = operations.timeline().copies[operation.index].kind;
    if (kind == kDeviceToDevice || kind == kFill) device_copies_.add(operation);
  }
}

std::optional<Cause> GapCauses::copying_in(const Gap& gap) {
  const int64_t copying = copies_.within(gap);
  if (2 * copying < gap.length()) return std::nullopt;
  return 2 * device_copies_.within(gap) > copying ? Cause::kDeviceCopies : Cause::kCopies;
}

uint32_t GapCauses::thread_of(const Gap& gap) const {
  if (calls_.main_thread() == kNoRow) return kNoRow;
  const Timeline::Span* launch = operations_.call_of(*gap.before);
  return launch == nullptr ? calls_.main_thread() : launch->thread;
}

GapCauses::Diagnosis GapCauses::diagnose(const Gap& gap) {
  const std::optional<Cause> copying = copying_in(gap);
  const uint32_t thread = thread_of(gap);
  if (thread == kNoRow) {
    if (copying) return {*copying};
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
  for (const HostCalls::Call& call : calls_.within(thread, hosts_part, fingers_[thread])) {
    const int64_t time = call.overlap(hosts_part);
    if (time == 0) continue;
    shares.add(cause_of(call.kind), time, call.name);
    outside_calls -= time;
    if (call.kind == CallKind::kSynchronization || call.kind == CallKind::kBlockingCopies) {
      wait = call.name;
    }
  }
  // A trace that lacks the launch may lack other calls too.
  shares.add(launch == nullptr ? Cause::kUntraced : Cause::kHost, outside_calls);

  if (copying) return {*copying, shares.of(Cause::kCopies).call};
  if (launch != nullptr && launch == operations_.call_of(*gap.after) &&
      gap.length() <= most_launch_ns_) {
    return {Cause::kGraphs, launch->name};
  }
  const Cause largest = shares.largest();
  // Where the launch leads, both its call and its latency may take their time.
  const int64_t usual = largest == Cause::kLaunches ? 2 * most_launch_ns_ : most_launch_ns_;
  if (largest == Cause::kAllocation || gap.length() > usual) return shares.of(largest);
  // A host that has just waited cannot hide the cost of its next launch.
  return wait == kNoRow ? shares.of(Cause::kLaunches) : Diagnosis{Cause::kSynchronization, wait};
}

}  // namespace ridge::analysis
