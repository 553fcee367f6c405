#include "cupti/checkpoint.h"

#include <exception>

#include "cupti/vendor.h"

namespace ridge::collect::nvidia {
namespace {

using NV::Cupti::Checkpoint::CUpti_Checkpoint;
using NV::Cupti::Checkpoint::cuptiCheckpointFree;
using NV::Cupti::Checkpoint::cuptiCheckpointRestore;
using NV::Cupti::Checkpoint::cuptiCheckpointSave;

/// Patched code needs some of the GPU's memory too.
constexpr size_t kSparedMegabytes = 256;

/// Libraries pin less than this for themselves, as to read back one number.
constexpr size_t kLeastPinnedBuffer = 1 << 20;

}  // namespace

// Restoring only what changed is an option, but CUPTI 13.0 fails at it after sampling.
Checkpoint::Checkpoint(CUcontext context)
    : saved_(RIDGE_PARAMS(CUpti_Checkpoint, .ctx = context, .reserveDeviceMB = kSparedMegabytes)) {
  check(RIDGE_SYMBOL(checkpoint_symbol, cuptiCheckpointSave)(&saved_), "cuptiCheckpointSave");
}

Checkpoint::~Checkpoint() { RIDGE_SYMBOL(checkpoint_symbol, cuptiCheckpointFree)(&saved_); }

bool Checkpoint::has_room_for(size_t checkpoints) {
  size_t free = 0;
  size_t total = 0;
  RIDGE_DRIVER(cuMemGetInfo, &free, &total);
  return free >= checkpoints * (total - free);
}

bool Checkpoint::restore() {
  return RIDGE_SYMBOL(checkpoint_symbol, cuptiCheckpointRestore)(&saved_) == CUPTI_SUCCESS;
}

void without_effect(CUcontext context, const std::function<void()>& action) {
  Checkpoint saved(context);
  std::exception_ptr failure;
  try {
    action();
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  if (!saved.restore()) throw Failure("", Failure::Cause::kNotRestored);
  if (failure) std::rethrow_exception(failure);
}

void MemorySharing::note(std::optional<size_t> pinned_bytes, bool by_worker) {
  if (!pinned_bytes || by_worker) is_certain_ = true;
  pinned_bytes_ += pinned_bytes.value_or(0);
}

bool MemorySharing::is_possible() const {
  return is_certain_ || pinned_bytes_ >= kLeastPinnedBuffer;
}

}  // namespace ridge::collect::nvidia
