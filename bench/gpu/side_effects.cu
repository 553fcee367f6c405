// Launches once each kind of kernel that would show a second execution, and a graph many times, and
// prints what each did. The output must be the same under a profiler.

#include <cooperative_groups.h>
#include <cuda_runtime.h>

#include <cstdio>

constexpr int kBlocks = 64;
constexpr int kThreads = 256;

__device__ int variable;

__device__ __noinline__ int one(int seed) { return __double2int_rn(exp(1.0 / (seed + 9))); }

__global__ void add_to_device(int* sum) { atomicAdd(sum, one(threadIdx.x)); }
__global__ void add_to_pinned(int* sum) { atomicAdd(sum, 1); }
__global__ void add_to_managed(int* sum) { atomicAdd(sum, 1); }
__global__ void add_to_pool(int* sum) { atomicAdd(sum, 1); }
__global__ void add_to_variable(int* sum) { atomicMax(sum, atomicAdd(&variable, 1) + 1); }

__global__ void add_together(int* sum) {
  cooperative_groups::this_grid().sync();
  atomicAdd(sum, 1);
}

__global__ void add_from_heap(int* sum) {
  // The heap has room for this only once.
  if (blockIdx.x == 0 && threadIdx.x == 0) *sum += malloc(5 << 20) != nullptr;
}

__global__ void greet(int* sum) {
  if (atomicAdd(sum, 1) == 0) printf("hello from the GPU\n");
}

void show(const char* name, void (*kernel)(int*), int* sum) {
  void* arguments[] = {&sum};
  cudaMemset(sum, 0, sizeof(int));
  if (kernel == add_together) {
    cudaLaunchCooperativeKernel(kernel, kBlocks, kThreads, arguments);
  } else {
    cudaLaunchKernel(kernel, kBlocks, kThreads, arguments);
  }
  int result = 0;
  const cudaError_t status = cudaMemcpy(&result, sum, sizeof(int), cudaMemcpyDefault);
  cudaDeviceSynchronize();
  std::printf("%s: %d, %s\n", name, result, cudaGetErrorString(status));
}

__global__ void scale(int* values, int factor) { values[blockIdx.x] = values[blockIdx.x] * factor % 1009; }

__global__ void add_cluster_size(int* values, const int* more) {
  values[blockIdx.x] += more[blockIdx.x] + static_cast<int>(__clusterSizeInBlocks());
}

/// Each node shows in the result, and so does their order.
cudaGraphExec_t make_graph(int* values, int* spare) {
  cudaStream_t stream = nullptr;
  cudaStream_t branch = nullptr;
  cudaEvent_t event = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamCreate(&branch);
  cudaEventCreate(&event);
  const auto join = [&](cudaStream_t from, cudaStream_t to) {
    cudaEventRecord(event, from);
    cudaStreamWaitEvent(to, event);
  };
  cudaLaunchAttribute pairs{cudaLaunchAttributeClusterDimension};
  pairs.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t in_pairs{kBlocks, 1, 0, stream, &pairs, 1};

  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMemcpyAsync(spare, values, kBlocks * sizeof(int), cudaMemcpyDeviceToDevice, stream);
  join(stream, branch);
  cudaMemsetAsync(spare, 1, 1, branch);
  scale<<<kBlocks, 1, 0, branch>>>(spare, 7);
  scale<<<kBlocks, 1, 0, stream>>>(values, 3);
  join(branch, stream);
  cudaLaunchKernelEx(&in_pairs, add_cluster_size, values, spare);
  cudaGraph_t graph = nullptr;
  cudaStreamEndCapture(stream, &graph);
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph);
  cudaGraphDestroy(graph);
  return executable;
}

void show_graph() {
  constexpr int kLaunches = 40;
  int* values = nullptr;
  cudaMalloc(&values, sizeof(int) * 2 * kBlocks);
  cudaMemset(values, 0, sizeof(int) * 2 * kBlocks);
  cudaGraphExec_t graph = make_graph(values, values + kBlocks);
  for (int i = 0; i < kLaunches; ++i) cudaGraphLaunch(graph, nullptr);
  int first[2] = {};
  const cudaError_t error = cudaMemcpy(first, values, sizeof(first), cudaMemcpyDeviceToHost);
  std::printf("graph: %d and %d, %s\n", first[0], first[1], cudaGetErrorString(error));
}

int main() {
  int* device = nullptr;
  int* pinned = nullptr;
  int* managed = nullptr;
  int* pooled = nullptr;
  cudaMalloc(&device, sizeof(int));
  cudaMallocHost(&pinned, sizeof(int));
  cudaMallocManaged(&managed, sizeof(int));
  cudaMallocAsync(&pooled, sizeof(int), nullptr);
  show_graph();
  show("device", add_to_device, device);
  show("pinned", add_to_pinned, pinned);
  show("managed", add_to_managed, managed);
  show("pool", add_to_pool, pooled);
  show("variable", add_to_variable, device);
  show("cooperative", add_together, device);
  show("heap", add_from_heap, device);
  show("printf", greet, device);
  return 0;
}
