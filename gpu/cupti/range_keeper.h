#pragma once

#include <cupti.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "cupti/context_counter.h"
#include "cupti/range.h"

namespace ridge::collect::nvidia {

/// Opens, extends and closes the ranges of one context. Whoever opens or closes one must have the
/// context to itself, and whoever asks or adds must keep others from doing that.
class RangeKeeper {
 public:
  /// This replays a range and counts the launches with these indices.
  using Count = std::function<void(Range&, std::span<const size_t>)>;

  RangeKeeper(const Job& job, CUcontext context, Scheduler& scheduler);

  bool is_open() const { return range_.has_value(); }
  bool may_open_with(const char* symbol) const;
  void open(const PendingLaunch& launch, uint32_t site);

  /// These add a call to the open range. If they return false, it must be closed first.
  bool add_launch(const PendingLaunch& launch, const Scheduler::Dispatch& dispatch);
  bool add_other(CUpti_CallbackId id, const CUpti_CallbackData& call, CallKind kind);
  /// A launch has failed, and so is not to be repeated.
  void forget(uint32_t call);

  /// Does nothing unless a range is open.
  void close(const Count& count);
  /// No range is to be replayed from now on. Any thread may call this.
  void give_up() { has_given_up_ = true; }

 private:
  bool may_replay() const;
  void record(const PendingLaunch& launch, uint32_t site);

  const Job& job_;
  CUcontext context_;
  Scheduler& scheduler_;
  std::optional<Range> range_;
  int opened_ = 0;
  std::atomic<bool> has_given_up_ = false;
};

}  // namespace ridge::collect::nvidia
