#include "cupti/stored_call.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <vector>

#include "cupti/vendor.h"

namespace ridge::collect::nvidia {
namespace {

/// Only these change what a kernel computes. The others tune its overlap or the caches.
bool shapes_the_work(const CUlaunchAttribute& attribute) {
  return attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE ||
         attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION ||
         attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE;
}

/// This is a copy of a launch's arguments, laid out as the kernel takes them.
struct Arguments {
  std::vector<std::byte> bytes;
  /// This is empty if the program passed them as one buffer.
  std::vector<size_t> offsets;
};

Arguments copy_each(CUfunction function, void** arguments) {
  // A launch may be given a CUkernel, which belongs to no context, in place of a CUfunction.
  auto* const kernel = reinterpret_cast<CUkernel>(function);
  Arguments copy;
  size_t offset = 0;
  size_t size = 0;
  for (size_t i = 0;
       RIDGE_DRIVER_SYMBOL(cuFuncGetParamInfo)(function, i, &offset, &size) == CUDA_SUCCESS ||
       RIDGE_DRIVER_SYMBOL(cuKernelGetParamInfo)(kernel, i, &offset, &size) == CUDA_SUCCESS;
       ++i) {
    copy.bytes.resize(std::max(copy.bytes.size(), offset + size));
    std::memcpy(copy.bytes.data() + offset, arguments[i], size);
    copy.offsets.push_back(offset);
  }
  return copy;
}

/// `extra` is a list of keys, each followed by its value.
Arguments copy_buffer(void** extra) {
  const std::byte* bytes = nullptr;
  size_t size = 0;
  for (; extra != nullptr && *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) bytes = static_cast<const std::byte*>(extra[1]);
    if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE) size = *static_cast<const size_t*>(extra[1]);
  }
  return {.bytes = {bytes, bytes + size}};
}

/// Passes the arguments in the form that the program used.
void launch_kernel(const LaunchShape& shape, std::span<CUlaunchAttribute> attributes,
                   Arguments& arguments) {
  const auto& [function, blocks, threads, shared_bytes] = shape;
  const CUlaunchConfig config{.gridDimX = blocks[0],
                              .gridDimY = blocks[1],
                              .gridDimZ = blocks[2],
                              .blockDimX = threads[0],
                              .blockDimY = threads[1],
                              .blockDimZ = threads[2],
                              .sharedMemBytes = shared_bytes,
                              .attrs = attributes.data(),
                              .numAttrs = static_cast<unsigned>(attributes.size())};
  std::vector<void*> each;
  for (const size_t offset : arguments.offsets) each.push_back(arguments.bytes.data() + offset);
  size_t size = arguments.bytes.size();
  auto buffer = std::to_array<void*>({CU_LAUNCH_PARAM_BUFFER_POINTER, arguments.bytes.data(),
                                      CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END});
  RIDGE_DRIVER(cuLaunchKernelEx, &config, function, each.empty() ? nullptr : each.data(),
               each.empty() && size > 0 ? buffer.data() : nullptr);
}

/// A library may set a kernel's limit of shared memory for each launch, and so have lowered it
/// since this one.
void with_room_in_shared_memory(const LaunchShape& shape, const std::function<void()>& launch) {
  if (shape.dynamic_shared_bytes == 0) return launch();
  constexpr auto kLimit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  CUdevice device = 0;
  RIDGE_DRIVER(cuCtxGetDevice, &device);
  const auto gpu = static_cast<uint32_t>(device);
  const uint32_t limit = kernel_attribute(shape.function, kLimit, gpu);
  if (shape.dynamic_shared_bytes <= limit) return launch();
  check(set_kernel_attribute(shape.function, kLimit, shape.dynamic_shared_bytes, gpu),
        "cuFuncSetAttribute");
  const Undo is_raised([&] { set_kernel_attribute(shape.function, kLimit, limit, gpu); });
  launch();
}

StoredCall store_copy(const CUDA_MEMCPY3D& copy) {
  if (copy.srcMemoryType != CU_MEMORYTYPE_DEVICE || copy.dstMemoryType != CU_MEMORYTYPE_DEVICE) {
    return {};
  }
  return [copy] { RIDGE_DRIVER(cuMemcpy3DAsync, &copy, nullptr); };
}

}  // namespace

StoredCall store_launch(const LaunchShape& shape, std::span<const CUlaunchAttribute> attributes,
                        void** arguments, void** extra) {
  std::vector<CUlaunchAttribute> kept;
  std::ranges::copy_if(attributes, std::back_inserter(kept), shapes_the_work);
  Arguments copy = arguments != nullptr ? copy_each(shape.function, arguments) : copy_buffer(extra);
  return [shape, kept = std::move(kept), copy = std::move(copy)]() mutable {
    with_room_in_shared_memory(shape, [&] { launch_kernel(shape, kept, copy); });
  };
}

// A function and its twin for per-thread streams take the same parameters.
StoredCall store(CUpti_CallbackId id, const CUpti_CallbackData& call) {
  switch (id) {
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel:
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz: {
      const auto& launch = params_of<cuLaunchKernel_params>(call);
      return store_launch(*launch_shape(id, call), {}, launch.kernelParams, launch.extra);
    }
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel:
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz: {
      const CUlaunchAttribute together{.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
                                       .value = {.cooperative = 1}};
      return store_launch(*launch_shape(id, call), {&together, 1},
                          params_of<cuLaunchCooperativeKernel_params>(call).kernelParams, nullptr);
    }
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx:
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz: {
      const auto& launch = params_of<cuLaunchKernelEx_params>(call);
      if (launch.config == nullptr) return {};
      return store_launch(*launch_shape(id, call), {launch.config->attrs, launch.config->numAttrs},
                          launch.kernelParams, launch.extra);
    }
    case CUPTI_DRIVER_TRACE_CBID_cuMemsetD8Async:
    case CUPTI_DRIVER_TRACE_CBID_cuMemsetD8Async_ptsz:
      return [fill = params_of<cuMemsetD8Async_params>(call)] {
        RIDGE_DRIVER(cuMemsetD8Async, fill.dstDevice, fill.uc, fill.N, nullptr);
      };
    case CUPTI_DRIVER_TRACE_CBID_cuMemsetD32Async:
    case CUPTI_DRIVER_TRACE_CBID_cuMemsetD32Async_ptsz:
      return [fill = params_of<cuMemsetD32Async_params>(call)] {
        RIDGE_DRIVER(cuMemsetD32Async, fill.dstDevice, fill.ui, fill.N, nullptr);
      };
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpyDtoDAsync_v2:
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpyDtoDAsync_v2_ptsz:
      return [copy = params_of<cuMemcpyDtoDAsync_v2_params>(call)] {
        RIDGE_DRIVER(cuMemcpyDtoDAsync, copy.dstDevice, copy.srcDevice, copy.ByteCount, nullptr);
      };
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpy3DAsync_v2:
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpy3DAsync_v2_ptsz:
      return store_copy(*params_of<cuMemcpy3DAsync_v2_params>(call).pCopy);
    default:
      return {};
  }
}

}  // namespace ridge::collect::nvidia
