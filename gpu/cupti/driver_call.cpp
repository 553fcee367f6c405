#include "cupti/driver_call.h"

#include <cupti_profiler_target.h>
#include <cupti_target.h>

#include <bit>
#include <utility>

#include "cupti/vendor.h"

namespace ridge::collect::nvidia {
namespace {

template <class Params>
LaunchShape shape_of_launch(const CUpti_CallbackData& call) {
  const auto& params = params_of<Params>(call);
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
  using enum CallKind;
  constexpr std::pair<std::string_view, CallKind> kPrefixes[] = {
      {"cuLaunch", kLaunch},
      {"cuGraphLaunch", kLaunchGraph},
      {"cuGraphInstantiate", kMakeGraph},
      {"cuGraphExecUpdate", kMakeGraph},
      {"cuGraphExecGet", kIgnored},
      {"cuGraphExec", kChangeGraph},
      {"cuGraphNodeSetEnabled", kChangeGraph},
      {"cuMemcpy", kTransfer},
      {"cuMemset", kTransfer},
      {"cuCtxSynchronize", kWait},
      {"cuStreamSynchronize", kWait},
      {"cuEventSynchronize", kWait},
      {"cuStreamBeginCapture", kBeginCapture},
      {"cuStreamEndCapture", kEndCapture},
      {"cuMemHostAlloc", kSharesMemory},
      {"cuMemAllocHost_v2", kSharesMemory},
      {"cuMemHostRegister_v2", kSharesMemory},
      {"cuCtxEnablePeerAccess", kSharesMemory},
      {"cuIpc", kSharesMemory},
      {"cuMemExport", kSharesMemory},
      {"cuMemImport", kSharesMemory},
      {"cuMemPoolExport", kSharesMemory},
      {"cuMemPoolImport", kSharesMemory},
      {"cuMemGetHandleForAddressRange", kSharesMemory},
      {"cuImportExternal", kSharesMemory},
      {"cuMulticastBind", kSharesMemory},
      {"cuGraphics", kSharesMemory},
      {"cuEGLStream", kSharesMemory},
      {"cuMemAllocManaged", kAllocatesManaged},
      {"cuMemAlloc", kAllocates},
      {"cuMemCreate", kAllocates},
      {"cuMemAddressReserve", kIgnored},
      {"cuModuleLoad", kAllocates},
      {"cuLibraryLoad", kAllocates},
      {"cuMemFree", kFrees},
      {"cuMemRelease", kFrees},
      {"cuModuleUnload", kFrees},
      {"cuLibraryUnload", kFrees},
      {"cuMemGetInfo", kTouchesMemory},
      {"cuMemGet", kIgnored},
      {"cuMemHostGet", kIgnored},
      {"cuMem", kTouchesMemory},
      {"cuArray", kTouchesMemory},
      {"cuMipmappedArray", kTouchesMemory},
      {"cuTexObjectDestroy", kTouchesMemory},
      {"cuSurfObjectDestroy", kTouchesMemory},
      {"cuStreamWaitValue", kTouchesMemory},
      {"cuStreamWriteValue", kTouchesMemory},
      {"cuStreamBatchMemOp", kTouchesMemory},
      {"cuStreamAddCallback", kTouchesMemory},
      {"cuCtxSetLimit", kTouchesMemory},
      {"cuDeviceGraphMemTrim", kTouchesMemory},
      {"cuCtxDetach", kTeardown},
      {"cuGreenCtxDestroy", kTeardown},
      {"cuCtxDestroy", kTeardown},
      {"cuDevicePrimaryCtxRelease", kTeardown},
      {"cuDevicePrimaryCtxReset", kTeardown},
  };
  for (const auto& [prefix, kind] : kPrefixes) {
    if (function.starts_with(prefix)) return kind;
  }
  return kIgnored;
}

std::optional<LaunchShape> launch_shape(CUpti_CallbackId id, const CUpti_CallbackData& call) {
  switch (id) {
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel:
      return shape_of_launch<cuLaunchKernel_params>(call);
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz:
      return shape_of_launch<cuLaunchKernel_ptsz_params>(call);
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel:
      return shape_of_launch<cuLaunchCooperativeKernel_params>(call);
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz:
      return shape_of_launch<cuLaunchCooperativeKernel_ptsz_params>(call);
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx:
      return shape_of_config<cuLaunchKernelEx_params>(call);
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz:
      return shape_of_config<cuLaunchKernelEx_ptsz_params>(call);
    default:
      return std::nullopt;
  }
}

std::optional<size_t> pinned_bytes(CUpti_CallbackId id, const CUpti_CallbackData& call) {
  switch (id) {
    case CUPTI_DRIVER_TRACE_CBID_cuMemHostAlloc:
      return params_of<cuMemHostAlloc_params>(call).bytesize;
    case CUPTI_DRIVER_TRACE_CBID_cuMemAllocHost_v2:
      return params_of<cuMemAllocHost_v2_params>(call).bytesize;
    case CUPTI_DRIVER_TRACE_CBID_cuMemHostRegister_v2:
      return params_of<cuMemHostRegister_v2_params>(call).bytesize;
    default:
      return std::nullopt;
  }
}

void load_function(CUfunction function) {
  if (RIDGE_DRIVER_SYMBOL(cuFuncLoad)(function) == CUDA_SUCCESS) return;
  RIDGE_DRIVER(cuKernelGetFunction, &function, reinterpret_cast<CUkernel>(function));
  RIDGE_DRIVER(cuFuncLoad, function);
}

std::string symbol_of(CUfunction function) {
  const char* symbol = nullptr;
  if (RIDGE_DRIVER_SYMBOL(cuFuncGetName)(&symbol, function) != CUDA_SUCCESS) {
    RIDGE_DRIVER(cuKernelGetName, &symbol, reinterpret_cast<CUkernel>(function));
  }
  return symbol;
}

uint32_t kernel_attribute(CUfunction function, CUfunction_attribute attribute, uint32_t gpu) {
  int value = 0;
  if (RIDGE_DRIVER_SYMBOL(cuFuncGetAttribute)(&value, attribute, function) != CUDA_SUCCESS) {
    // A launch may be given a CUkernel, which belongs to no context, in place of a CUfunction.
    RIDGE_DRIVER(cuKernelGetAttribute, &value, attribute, reinterpret_cast<CUkernel>(function),
                 static_cast<CUdevice>(gpu));
  }
  return static_cast<uint32_t>(value);
}

CUresult set_kernel_attribute(CUfunction function, CUfunction_attribute attribute, uint32_t value,
                              uint32_t gpu) {
  const auto number = static_cast<int>(value);
  if (RIDGE_DRIVER_SYMBOL(cuFuncSetAttribute)(function, attribute, number) == CUDA_SUCCESS) {
    return CUDA_SUCCESS;
  }
  return RIDGE_DRIVER_SYMBOL(cuKernelSetAttribute)(
      attribute, number, reinterpret_cast<CUkernel>(function), static_cast<CUdevice>(gpu));
}

CurrentContext::CurrentContext(CUcontext context) { RIDGE_DRIVER(cuCtxPushCurrent, context); }

CurrentContext::~CurrentContext() {
  CUcontext popped = nullptr;
  RIDGE_DRIVER_SYMBOL(cuCtxPopCurrent)(&popped);
}

uint32_t gpu_of(CUcontext context) {
  uint32_t ordinal = 0;
  RIDGE_CUPTI(cuptiGetDeviceId, context, &ordinal);
  return ordinal;
}

std::string chip_name(CUcontext context) {
  auto chip = RIDGE_PARAMS(CUpti_Device_GetChipName_Params, .deviceIndex = gpu_of(context));
  RIDGE_CUPTI(cuptiDeviceGetChipName, &chip);
  return chip.pChipName;
}

std::array<uint8_t, 16> uuid_of(uint32_t gpu) {
  CUuuid uuid;
  RIDGE_DRIVER(cuDeviceGetUuid, &uuid, static_cast<CUdevice>(gpu));
  return std::bit_cast<std::array<uint8_t, 16>>(uuid);
}

}  // namespace ridge::collect::nvidia
