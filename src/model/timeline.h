#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "model/column.h"
#include "model/launch.h"
#include "model/names.h"

namespace ridge::inline model {

/// A timeline says what the GPUs and the host did, and when, in an undisturbed run. Counting
/// serialises kernels and PC sampling interrupts them, so neither gives a timeline.
///
/// Times are nanoseconds on the clock of Dispatch::start, and nothing ends before it starts. Events
/// are in no particular order. An index is kNoRow where the trace does not tell.
struct Timeline {
  /// A thread of the host, as the system numbered it.
  struct Thread {
    int64_t pid = kUnknown;
    int64_t tid = kUnknown;

    auto operator<=>(const Thread&) const = default;
  };

  /// A process sends work to a GPU through a runtime's stream, a hardware queue, or both.
  struct Stream {
    int64_t pid = kUnknown;
    /// GPUs are numbered as in Shape. This is kUnknown for copies that involve no GPU.
    int64_t gpu = kUnknown;
    int64_t stream = kUnknown;
    int64_t queue = kUnknown;

    auto operator<=>(const Stream&) const = default;
  };

  /// A stretch of one thread's time.
  struct Span {
    int64_t start = 0;
    int64_t end = 0;
    /// Indices of `names` and `threads`.
    uint32_t name = 0;
    uint32_t thread = 0;
  };

  /// Where a dispatch ran and what launched it. The Dispatch has its name, start and duration,
  /// which are always known.
  struct Kernel {
    /// An index of Recording::dispatches; in a Run, of the samples of its only table.
    uint32_t dispatch = 0;
    /// Indices of `streams` and `calls`. One call may launch many kernels, as a graph does.
    uint32_t stream = 0;
    uint32_t call = kNoRow;
    /// An index of `ranges`: the innermost at the launch, from traces that name it for want of a
    /// call.
    uint32_t range = kNoRow;
  };

  enum class CopyKind : uint8_t {
    kHostToDevice,
    kDeviceToHost,
    kDeviceToDevice,
    kHostToHost,
    kFill,
    kOther,
  };

  struct Copy {
    int64_t start = 0;
    int64_t end = 0;
    int64_t bytes = kUnknown;
    /// Indices of `streams` and `calls`.
    uint32_t stream = 0;
    uint32_t call = kNoRow;
    CopyKind kind = CopyKind::kOther;
  };

  Names names;
  std::vector<Thread> threads;
  std::vector<Stream> streams;

  std::vector<Kernel> kernels;
  std::vector<Copy> copies;
  /// Calls of HIP, HSA, RCCL or CUDA, named by function. They nest where one library calls another.
  std::vector<Span> calls;
  /// ROCTx and NVTX ranges, named by their text. A mark is a range of no length.
  std::vector<Span> ranges;
};

}  // namespace ridge::inline model
