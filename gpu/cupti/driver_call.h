#pragma once

#include <cupti.h>

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ridge::collect::nvidia {

/// What a driver function means for counting.
enum class CallKind {
  kIgnored,
  /// Starts kernels.
  kLaunch,
  kLaunchGraph,
  /// Instantiates a graph, or updates an executable one from another.
  kMakeGraph,
  /// Changes an executable graph in any other way, or destroys it.
  kChangeGraph,
  /// Copies or fills memory, which must not mix with a counted dispatch either.
  kTransfer,
  /// The program waits for the GPU.
  kWait,
  kBeginCapture,
  kEndCapture,
  /// Pins host memory, or shares memory with another GPU or process.
  kSharesMemory,
  /// Allocates memory that the host and the GPU both write.
  kAllocatesManaged,
  /// Allocates other memory, or loads code.
  kAllocates,
  kFrees,
  /// Changes or examines the GPU's memory in any other way.
  kTouchesMemory,
  /// May destroy a context.
  kTeardown,
};

/// Goes by name, so that the many variants of each function need no list.
CallKind classify(std::string_view function);

template <class Params>
const Params& params_of(const CUpti_CallbackData& call) {
  return *static_cast<const Params*>(call.functionParams);
}

/// This is for a call that is returning.
inline CUresult result_of(const CUpti_CallbackData& call) {
  return *static_cast<const CUresult*>(call.functionReturnValue);
}

struct LaunchShape {
  /// Tells apart the variants that a just-in-time compiler builds under one name.
  CUfunction function = nullptr;
  std::array<uint32_t, 3> blocks{};
  std::array<uint32_t, 3> threads{};
  uint32_t dynamic_shared_bytes = 0;

  auto operator<=>(const LaunchShape&) const = default;
};

/// The driver's structures all name their sizes alike.
template <class Sizes>
LaunchShape shape_of(CUfunction function, const Sizes& sizes) {
  return {function,
          {sizes.gridDimX, sizes.gridDimY, sizes.gridDimZ},
          {sizes.blockDimX, sizes.blockDimY, sizes.blockDimZ},
          sizes.sharedMemBytes};
}

/// Nothing unless the call launches a single kernel.
std::optional<LaunchShape> launch_shape(CUpti_CallbackId id, const CUpti_CallbackData& call);

/// Nothing unless the call pins host memory.
std::optional<size_t> pinned_bytes(CUpti_CallbackId id, const CUpti_CallbackData& call);

/// Loads a kernel and its module's variables now, which the driver may put off until its launch.
void load_function(CUfunction function);

std::string symbol_of(CUfunction function);
uint32_t kernel_attribute(CUfunction function, CUfunction_attribute attribute, uint32_t gpu);
CUresult set_kernel_attribute(CUfunction function, CUfunction_attribute attribute, uint32_t value,
                              uint32_t gpu);

/// Makes a context current on this thread for as long as it lasts.
class CurrentContext {
 public:
  explicit CurrentContext(CUcontext context);
  ~CurrentContext();
  CurrentContext(const CurrentContext&) = delete;
  CurrentContext& operator=(const CurrentContext&) = delete;
};

/// The ordinal of a context's GPU.
uint32_t gpu_of(CUcontext context);
std::string chip_name(CUcontext context);
std::array<uint8_t, 16> uuid_of(uint32_t gpu);

}  // namespace ridge::collect::nvidia
