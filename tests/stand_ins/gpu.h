#pragma once

#include <cupti.h>

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <string>

/// A pretended NVIDIA GPU behind the driver's and CUPTI's interfaces. It does what an H100 was seen
/// to do wherever the collector depends on it, and aborts on calls that break a real program.
///
/// STAND_IN_GPUS lists the product names of the GPUs, separated by commas. With STAND_IN_DENIED set
/// the counters need a permission that the user lacks. STAND_IN_LACKS names an unknown counter.
/// STAND_IN_CUBIN is the file that has the kernels' code. STAND_IN_FAILS names functions
/// that fail. With STAND_IN_FULL set, the program holds most of the memory. With STAND_IN_DEAF
/// set, the driver ignores what a callback does to the arguments of a graph launch.
namespace stand_in {

/// A dispatch has a unit of work for each thread, times its first argument. A unit takes one
/// nanosecond, reads this much and makes one FP32 addition.
inline constexpr int kBytesPerUnit = 8;
/// What counting adds to a dispatch's time.
inline constexpr int kCountingNs = 1000;
/// What a driver call takes on the host. The GPU runs each dispatch as soon as its call has ended.
inline constexpr int kCallNs = 2000;
/// A dispatch takes so much longer after memory was restored, which empties the caches.
inline constexpr int kColdNs = 700;
/// The compiler's figure. The tracer's code needs two more.
inline constexpr int kRegisters = 30;
inline constexpr int kLocalBytes = 48;

/// What a CUfunction points to.
struct Kernel {
  std::string symbol;
  int most_shared_bytes = 0;
};

struct Launch {
  const Kernel* kernel = nullptr;
  int blocks = 1;
  int threads = 32;
  int work = 1;
  bool in_graph = false;

  uint64_t units() const { return static_cast<uint64_t>(blocks) * threads * work; }
};

/// Makes a driver call, between the subscriber's callbacks.
CUresult call_driver(CUpti_CallbackId id, const void* params, const char* symbol,
                     const std::function<CUresult()>& body);
void announce_context();
void load_module();
bool is_sampling_enabled();
void execute(const Launch& launch);
/// This is null unless a capture is open.
CUgraph captured_graph();
void add_node(CUgraph graph, const Launch& launch);
void copy_to_device(uint64_t bytes);

/// Does nothing unless the counters are on. A traced kernel has the tracer's code in it.
void count(const Launch& launch, bool traced);

/// Feeds the sampler and the patched code, if they are on.
void measure_instructions(const Launch& launch, bool traced);
bool is_counting();

/// All that kernels write is the sum of their units. A fill adds its bytes to that.
struct Memory {
  uint64_t units = 0;
  /// This counts the calls that allocate or free.
  int allocations = 0;
  bool is_cold = false;
};
Memory& memory();

bool fails(const char* function);

inline void require(bool condition) {
  if (!condition) std::abort();
}

inline CUcontext context() {
  static int handle = 0;
  return reinterpret_cast<CUcontext>(&handle);
}

}  // namespace stand_in

/// Defines a function of CUPTI that succeeds once it has run the given statements.
#define SUCCEEDS(signature, ...)                               \
  CUptiResult signature {                                      \
    if (stand_in::fails(__func__)) return CUPTI_ERROR_UNKNOWN; \
    __VA_ARGS__;                                               \
    return CUPTI_SUCCESS;                                      \
  }
