#pragma once

#include <cupti.h>

#include <cstdint>
#include <functional>
#include <string>

/// A pretended NVIDIA GPU behind the driver's and CUPTI's interfaces. It does what an H100 was seen
/// to do wherever the collector depends on it, and aborts on calls that break a real program.
///
/// STAND_IN_GPUS lists the product names of the GPUs, separated by commas. With STAND_IN_DENIED set
/// the counters need a permission that the user lacks. STAND_IN_LACKS names an unknown counter.
namespace stand_in {

/// A thread reads this much, and a launch takes one nanosecond for each of its threads.
inline constexpr int kBytesPerThread = 8;
/// What counting adds to a launch's time.
inline constexpr int kCountingNs = 1000;
inline constexpr int kRegisters = 16;
inline constexpr int kLocalBytes = 48;

/// What a CUfunction or a CUgraphExec points to.
struct Kernel {
  std::string symbol;
};

/// Makes a driver call, between the subscriber's callbacks.
CUresult call_driver(CUpti_CallbackId id, const void* params, const char* symbol,
                     const std::function<CUresult()>& body);
void announce_context();
void execute(const Kernel& kernel, int blocks, int threads, bool in_graph);

inline CUcontext context() {
  static int handle = 0;
  return reinterpret_cast<CUcontext>(&handle);
}

}  // namespace stand_in
