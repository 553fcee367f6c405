#include "cupti/driver_call.h"

#include "cupti/vendor.h"

namespace ridge::nvidia {
namespace {

template <class Params>
const Params& params_of(const CUpti_CallbackData& call) {
  return *static_cast<const Params*>(call.functionParams);
}

template <class Sizes>
LaunchShape shape_of(CUfunction function, const Sizes& sizes) {
  return {function,
          {sizes.gridDimX, sizes.gridDimY, sizes.gridDimZ, sizes.blockDimX, sizes.blockDimY,
           sizes.blockDimZ, sizes.sharedMemBytes}};
}

template <class Params>
LaunchShape shape_of(const Params& params) {
  return shape_of(params.f, params);
}

template <class Params>
std::optional<LaunchShape> shape_of_config(const CUpti_CallbackData& call) {
  const auto& params = params_of<Params>(call);
  if (params.config == nullptr) return std::nullopt;
  return shape_of(params.f, *params.config);
}

}  // namespace

CallKind classify(std::string_view function) {
  if (function.starts_with("cuStreamBeginCapture")) return CallKind::kBeginCapture;
  if (function.starts_with("cuStreamEndCapture")) return CallKind::kEndCapture;
  for (const char* prefix : {"cuLaunch", "cuGraphLaunch", "cuMemcpy", "cuMemset"}) {
    if (function.starts_with(prefix)) return CallKind::kWork;
  }
  return CallKind::kIgnored;
}

std::optional<LaunchShape> launch_shape(CUpti_CallbackId id, const CUpti_CallbackData& call) {
  switch (id) {
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel:
      return shape_of(params_of<cuLaunchKernel_params>(call));
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz:
      return shape_of(params_of<cuLaunchKernel_ptsz_params>(call));
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel:
      return shape_of(params_of<cuLaunchCooperativeKernel_params>(call));
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz:
      return shape_of(params_of<cuLaunchCooperativeKernel_ptsz_params>(call));
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx:
      return shape_of_config<cuLaunchKernelEx_params>(call);
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz:
      return shape_of_config<cuLaunchKernelEx_ptsz_params>(call);
    default:
      return std::nullopt;
  }
}

int local_bytes(CUfunction function, CUcontext context) {
  constexpr CUfunction_attribute kAttribute = CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES;
  int bytes = 0;
  if (RIDGE_DRIVER_SYMBOL(cuFuncGetAttribute)(&bytes, kAttribute, function) == CUDA_SUCCESS) {
    return bytes;
  }
  // A launch may be given a CUkernel, which belongs to no context, in place of a CUfunction.
  uint32_t ordinal = 0;
  RIDGE_CUPTI(cuptiGetDeviceId, context, &ordinal);
  RIDGE_DRIVER(cuKernelGetAttribute, &bytes, kAttribute, reinterpret_cast<CUkernel>(function),
               static_cast<CUdevice>(ordinal));
  return bytes;
}

}  // namespace ridge::nvidia
