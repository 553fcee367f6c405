#pragma once

#include <cuda.h>
#include <cupti_checkpoint.h>

#include <atomic>
#include <cstddef>
#include <functional>
#include <optional>

namespace ridge::collect::nvidia {

/// A Checkpoint is a copy of a context's memory, the host's pinned memory included. The context
/// must be current and idle at every call, and must not allocate or free memory meanwhile.
class Checkpoint {
 public:
  explicit Checkpoint(CUcontext context);
  ~Checkpoint();
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;

  /// Whether so many fit in the GPU's memory. One that does not goes to the host, and to its disk.
  static bool has_room_for(size_t checkpoints);

  [[nodiscard]] bool restore();

 private:
  NV::Cupti::Checkpoint::CUpti_Checkpoint saved_;
};

/// Runs `action` and then restores the context's memory, even if it throws.
void without_effect(CUcontext context, const std::function<void()>& action);

/// A checkpoint would undo what others write to the process's memory, and would not undo what its
/// kernels write to theirs. This knows whether that can happen. Safe to use from any thread.
class MemorySharing {
 public:
  /// The program pins so many bytes of host memory, or without any shares memory with another GPU
  /// or process. A worker is a thread that launches no kernels, as a data loader's does.
  void note(std::optional<size_t> pinned_bytes, bool by_worker);

  /// The host may write the GPU's memory between calls, or another context may.
  void note_unseen_writes() { has_unseen_writes_ = true; }

  bool is_certain() const { return is_certain_; }
  bool is_possible() const;
  /// A range spans the program's own work on the host, and so asks more than a rehearsal does.
  bool allows_ranges() const { return !is_possible() && !has_unseen_writes_; }

 private:
  std::atomic<bool> is_certain_ = false;
  std::atomic<size_t> pinned_bytes_ = 0;
  std::atomic<bool> has_unseen_writes_ = false;
};

}  // namespace ridge::collect::nvidia
