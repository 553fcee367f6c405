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

/// Lays the arguments out as the kernel takes them.
std::vector<std::byte> pack(CUfunction function, void** arguments) {
  // A launch may be given a CUkernel, which belongs to no context, in place of a CUfunction.
  auto* const kernel = reinterpret_cast<CUkernel>(function);
  std::vector<std::byte> packed;
  size_t offset = 0;
  size_t size = 0;
  for (size_t i = 0;
       RIDGE_DRIVER_SYMBOL(cuFuncGetParamInfo)(function, i, &offset, &size) == CUDA_SUCCESS ||
       RIDGE_DRIVER_SYMBOL(cuKernelGetParamInfo)(kernel, i, &offset, &size) == CUDA_SUCCESS;
       ++i) {
    packed.resize(std::max(packed.size(), offset + size));
    std::memcpy(packed.data() + offset, arguments[i], size);
  }
  return packed;
}

/// `extra` is a list of keys, each followed by its value.
std::vector<std::byte> packed_in(void** extra) {
  const std::byte* bytes = nullptr;
  size_t size = 0;
  for (; extra != nullptr && *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) bytes = static_cast<const std::byte*>(extra[1]);
    if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE) size = *static_cast<const size_t*>(extra[1]);
  }
  return {bytes, bytes + size};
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
  return [shape, kept = std::move(kept),
          packed =
              arguments != nullptr ? pack(shape.function, arguments) : packed_in(extra)]() mutable {
    const auto& [function, blocks, threads, shared_bytes] = shape;
    const CUlaunchConfig config{.gridDimX = blocks[0],
                                .gridDimY = blocks[1],
                                .gridDimZ = blocks[2],
                                .blockDimX = threads[0],
                                .blockDimY = threads[1],
                                .blockDimZ = threads[2],
                                .sharedMemBytes = shared_bytes,
                                .attrs = kept.data(),
                                .numAttrs = static_cast<unsigned>(kept.size())};
    size_t size = packed.size();
    auto buffer = std::to_array<void*>({CU_LAUNCH_PARAM_BUFFER_POINTER, packed.data(),
                                        CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END});
    RIDGE_DRIVER(cuLaunchKernelEx, &config, function, nullptr, size > 0 ? buffer.data() : nullptr);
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
