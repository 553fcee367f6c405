#include "cupti/range_keeper.h"

#include <utility>
#include <vector>

#include "cupti/vendor.h"

namespace ridge::collect::nvidia {
namespace {

/// Each costs a checkpoint, even if it ends too soon to be of use.
constexpr int kMostRanges = 128;

/// The memory is saved at a range's start and at its end.
constexpr size_t kCheckpointsOfRange = 2;

}  // namespace

RangeKeeper::RangeKeeper(const Job& job, CUcontext context, Scheduler& scheduler)
    : job_(job), context_(context), scheduler_(scheduler) {}

bool RangeKeeper::may_replay() const {
  return job_.request.method == protocol::Method::kCheapest && !has_given_up_ &&
         job_.sharing.allows_ranges();
}

bool RangeKeeper::may_open_with(const char* symbol) const {
  return opened_ < kMostRanges && may_replay() &&
         !job_.lister.cubins().can_have_any_effect(symbol) &&
         Checkpoint::has_room_for(kCheckpointsOfRange);
}

void RangeKeeper::open(const PendingLaunch& launch, uint32_t site) {
  RIDGE_DRIVER(cuCtxSynchronize);
  ++opened_;
  try {
    const auto flushes = job_.tracer.hold_flushes();
    range_.emplace(context_);
  } catch (const Failure&) {
    // Replay and rotation need no checkpoints.
    return give_up();
  }
  record(launch, site);
}

void RangeKeeper::record(const PendingLaunch& launch, uint32_t site) {
  range_->add_launch(store(launch.id, launch.call),
                     {site, launch.call.correlationId, launch.shape.function});
}

bool RangeKeeper::add_launch(const PendingLaunch& launch, const Scheduler::Dispatch& dispatch) {
  // A kernel's first launch loads its code, which a checkpoint does not allow.
  if (!scheduler_.has_launched(launch.shape.function)) {
    scheduler_.note_call(CallKind::kAllocates);
    return false;
  }
  if (!range_ || range_->is_full() ||
      job_.lister.cubins().can_have_any_effect(launch.call.symbolName)) {
    return false;
  }
  const std::optional<uint32_t> site = scheduler_.join_range(dispatch);
  if (site) record(launch, *site);
  return site.has_value();
}

bool RangeKeeper::add_other(CUpti_CallbackId id, const CUpti_CallbackData& call, CallKind kind) {
  if (!range_) return false;
  if (kind == CallKind::kWait) return range_->goes_on_after_wait();
  StoredCall transfer = store(id, call);
  if (!transfer || range_->is_full()) return false;
  range_->add_transfer(std::move(transfer));
  return true;
}

void RangeKeeper::forget(uint32_t call) {
  if (range_) range_->forget(call);
}

void RangeKeeper::close(const Count& count) {
  if (!range_) return;
  const CurrentContext current(context_);
  const bool went_well = job_.file.guard([&] {
    if (!may_replay()) return;
    RIDGE_DRIVER(cuCtxSynchronize);
    const std::vector<size_t> chosen = scheduler_.choose_from_range(range_->launches());
    if (!chosen.empty()) count(*range_, chosen);
  });
  range_.reset();
  if (!went_well) give_up();
}

}  // namespace ridge::collect::nvidia
