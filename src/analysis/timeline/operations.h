#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "analysis/timeline/busy_time.h"
#include "model/recording.h"

namespace ridge::analysis {

/// A kernel or a copy.
struct Operation : Period {
  /// An index of Timeline::kernels, or of Timeline::copies.
  uint32_t index = 0;
  /// An index of GpuOperations::streams.
  uint32_t stream : 31 = 0;
  bool is_copy : 1 = false;
};

/// A stretch between kernels in which none runs.
struct Gap : Period {
  /// The kernel that ended at its start, and the one that starts at its end.
  const Operation* after = nullptr;
  const Operation* before = nullptr;
};

/// All that one GPU did.
struct GpuOperations {
  const Recording* recording = nullptr;
  std::vector<Timeline::Stream> streams;
  /// In the order of their starts. At least one is a kernel.
  std::vector<Operation> all;

  const Timeline& timeline() const { return *recording->timeline; }
  /// A kernel's index in Shapes::kernels().
  uint32_t name_of(const Operation& kernel) const {
    const Dispatch& dispatch = recording->dispatches[timeline().kernels[kernel.index].dispatch];
    return recording->shapes[dispatch.shape].kernel;
  }
  /// The call that launched a kernel, or null.
  const Timeline::Span* call_of(const Operation& kernel) const {
    const uint32_t call = timeline().kernels[kernel.index].call;
    return call == kNoRow ? nullptr : &timeline().calls[call];
  }

  /// In order.
  template <class Visit>
  void for_each_gap(const Visit& visit) const {
    const Operation* last = nullptr;
    for (const Operation& next : all) {
      if (next.is_copy) continue;
      if (last != nullptr && next.start > last->end) {
        visit(Gap{{last->end, next.start}, last, &next});
      }
      if (last == nullptr || next.end >= last->end) last = &next;
    }
  }
};

/// For each GPU that ran a kernel. The recording must have a timeline, and outlive the result.
std::map<int64_t, GpuOperations> operations_by_gpu(const Recording& recording);

}  // namespace ridge::analysis
