// The driver's side of the stand-in GPU.

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <sstream>
#include <utility>
#include <vector>

#include "gpu.h"

namespace {

std::vector<std::string> products() {
  const char* listed = std::getenv("STAND_IN_GPUS");
  std::istringstream stream(listed != nullptr ? listed : "NVIDIA H100 80GB HBM3");
  std::vector<std::string> names;
  for (std::string name; std::getline(stream, name, ',');) names.push_back(name);
  return names;
}

stand_in::Kernel& kernel_of(CUfunction function) {
  return *reinterpret_cast<stand_in::Kernel*>(function);
}

stand_in::Launch launch_of(CUfunction function, unsigned blocks, unsigned threads, void** arguments,
                           void** extra) {
  stand_in::require(arguments != nullptr || extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER);
  return {&kernel_of(function), static_cast<int>(blocks), static_cast<int>(threads),
          *static_cast<int*>(arguments != nullptr ? arguments[0] : extra[1])};
}

CUresult launch_kernel(CUpti_CallbackId id, const void* params, const stand_in::Launch& launch) {
  return stand_in::call_driver(id, params, launch.kernel->symbol.c_str(), [&] {
    if (launch.threads > 1024) return CUDA_ERROR_INVALID_VALUE;
    stand_in::load_module();
    if (CUgraph graph = stand_in::captured_graph()) {
      stand_in::add_node(graph, launch);
    } else {
      stand_in::execute(launch);
    }
    return CUDA_SUCCESS;
  });
}

CUresult change_allocations(CUpti_CallbackId id) {
  return stand_in::call_driver(id, nullptr, nullptr, [] {
    ++stand_in::memory().allocations;
    return CUDA_SUCCESS;
  });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)

CUresult cuInit(unsigned) {
  if (products().empty()) return CUDA_ERROR_NO_DEVICE;
  if (const char* path = std::getenv("CUDA_INJECTION64_PATH")) {
    void* library = dlopen(path, RTLD_NOW);
    if (library == nullptr) std::abort();
    reinterpret_cast<int (*)()>(dlsym(library, "InitializeInjection"))();
  }
  stand_in::announce_context();
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) {
  *version = 13000;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  *count = static_cast<int>(products().size());
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  *device = ordinal;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
  std::snprintf(name, size, "%s", products().at(device).c_str());
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  std::memset(uuid->bytes, device + 1, sizeof(uuid->bytes));
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  const bool hopper = products().at(device).find("H100") != std::string::npos;
  const std::map<CUdevice_attribute, int> values = {
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
      {CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32},
      {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1'980'000},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 132},
      {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 2'619'000},
      {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 5120},
      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 50 << 20},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 2048},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, hopper ? 9 : 8},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0},
  };
  *value = values.at(attribute);
  return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  const std::map<CUfunction_attribute, int> values = {
      {CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, stand_in::kLocalBytes},
      {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, kernel_of(function).most_shared_bytes},
      {CU_FUNC_ATTRIBUTE_NUM_REGS, stand_in::kRegisters},
      {CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 0},
  };
  *value = values.at(attribute);
  return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute, int value) {
  kernel_of(function).most_shared_bytes = value;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice* device) {
  *device = 0;
  return CUDA_SUCCESS;
}

CUresult cuFuncGetName(const char** name, CUfunction function) {
  *name = kernel_of(function).symbol.c_str();
  return CUDA_SUCCESS;
}

CUresult cuFuncGetParamInfo(CUfunction, size_t index, size_t* offset, size_t* size) {
  *offset = 0;
  *size = sizeof(int);
  return index == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuKernelGetParamInfo(CUkernel, size_t, size_t*, size_t*) {
  return CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuStreamGetCtx(CUstream, CUcontext* context) {
  *context = stand_in::context();
  return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  *total = size_t{80} << 30;
  *free = (std::getenv("STAND_IN_FULL") != nullptr ? size_t{30} : size_t{70}) << 30;
  return CUDA_SUCCESS;
}

CUresult cuFuncLoad(CUfunction) {
  stand_in::load_module();
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext) { return CUDA_SUCCESS; }
CUresult cuCtxPopCurrent(CUcontext*) { return CUDA_SUCCESS; }

CUresult cuStreamSynchronize(CUstream) {
  return stand_in::call_driver(CUPTI_DRIVER_TRACE_CBID_cuStreamSynchronize, nullptr, nullptr,
                               [] { return CUDA_SUCCESS; });
}

CUresult cuMemcpyHtoD(CUdeviceptr, const void*, size_t bytes) {
  return stand_in::call_driver(CUPTI_DRIVER_TRACE_CBID_cuMemcpyHtoD_v2, nullptr, nullptr, [&] {
    stand_in::copy_to_device(bytes);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemsetD8Async(CUdeviceptr start, unsigned char value, size_t bytes, CUstream stream) {
  const cuMemsetD8Async_params params{start, value, bytes, stream};
  return stand_in::call_driver(CUPTI_DRIVER_TRACE_CBID_cuMemsetD8Async, &params, nullptr, [&] {
    stand_in::memory().units += bytes;
    return CUDA_SUCCESS;
  });
}

CUresult cuMemAlloc(CUdeviceptr*, size_t) {
  return change_allocations(CUPTI_DRIVER_TRACE_CBID_cuMemAlloc_v2);
}

CUresult cuMemAllocManaged(CUdeviceptr*, size_t, unsigned) {
  return change_allocations(CUPTI_DRIVER_TRACE_CBID_cuMemAllocManaged);
}

CUresult cuMemFree(CUdeviceptr) { return change_allocations(CUPTI_DRIVER_TRACE_CBID_cuMemFree_v2); }

CUresult cuMemHostAlloc(void** memory, size_t bytes, unsigned flags) {
  cuMemHostAlloc_params params{memory, bytes, flags};
  return stand_in::call_driver(CUPTI_DRIVER_TRACE_CBID_cuMemHostAlloc, &params, nullptr,
                               [] { return CUDA_SUCCESS; });
}

CUresult cuCtxSynchronize() {
  stand_in::require(stand_in::captured_graph() == nullptr);
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned, unsigned, unsigned threads,
                        unsigned, unsigned, unsigned shared_bytes, CUstream, void** arguments,
                        void**) {
  const cuLaunchKernel_params params{function, blocks,       1,       1,        threads, 1,
                                     1,        shared_bytes, nullptr, arguments};
  return launch_kernel(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, &params,
                       launch_of(function, blocks, threads, arguments, nullptr));
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** arguments,
                          void** extra) {
  if (stand_in::fails(__func__) ||
      std::cmp_greater(config->sharedMemBytes, kernel_of(function).most_shared_bytes)) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  const cuLaunchKernelEx_params params{config, function, arguments, extra};
  return launch_kernel(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx, &params,
                       launch_of(function, config->gridDimX, config->blockDimX, arguments, extra));
}

// NOLINTEND(readability-identifier-naming)
