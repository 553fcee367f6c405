#include "cupti/graph/graph_copy.h"

#include <algorithm>
#include <map>

#include "cupti/vendor.h"

namespace ridge::collect::nvidia {
namespace {

/// Gives the nodes so that each follows those that it depends on, and a branch stays together.
std::vector<CUgraphNode> nodes_in_order(CUgraph graph) {
  size_t count = 0;
  RIDGE_DRIVER(cuGraphGetNodes, graph, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  if (count > 0) RIDGE_DRIVER(cuGraphGetNodes, graph, nodes.data(), &count);
  RIDGE_DRIVER(cuGraphGetEdges, graph, nullptr, nullptr, nullptr, &count);
  std::vector<CUgraphNode> from(count);
  std::vector<CUgraphNode> to(count);
  // The driver refuses to drop the kinds of the edges, though any kind allows this order.
  std::vector<CUgraphEdgeData> kinds(count);
  if (count > 0) RIDGE_DRIVER(cuGraphGetEdges, graph, from.data(), to.data(), kinds.data(), &count);

  std::map<CUgraphNode, std::vector<CUgraphNode>> followers;
  std::map<CUgraphNode, size_t> awaited;
  for (size_t edge = 0; edge < count; ++edge) {
    followers[from[edge]].push_back(to[edge]);
    ++awaited[to[edge]];
  }
  std::vector<CUgraphNode> ready(nodes.rbegin(), nodes.rend());
  std::erase_if(ready, [&](CUgraphNode node) { return awaited.contains(node); });
  std::vector<CUgraphNode> order;
  while (!ready.empty()) {
    order.push_back(ready.back());
    ready.pop_back();
    for (CUgraphNode follower : followers[order.back()]) {
      if (--awaited[follower] == 0) ready.push_back(follower);
    }
  }
  return order;
}

std::vector<CUlaunchAttribute> attributes_of(CUgraphNode node) {
  const auto get = [&](CUlaunchAttributeID id) {
    CUlaunchAttribute attribute{.id = id};
    RIDGE_DRIVER(cuGraphKernelNodeGetAttribute, node, id, &attribute.value);
    return attribute;
  };
  std::vector<CUlaunchAttribute> attributes;
  if (const auto one = get(CU_LAUNCH_ATTRIBUTE_COOPERATIVE); one.value.cooperative != 0) {
    attributes.push_back(one);
  }
  if (const auto one = get(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION); one.value.clusterDim.x != 0) {
    attributes.push_back(one);
    attributes.push_back(get(CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE));
  }
  return attributes;
}

bool can_be_changed_by_gpu(CUgraphNode node) {
  CUkernelNodeAttrValue value{};
  const CUresult result = RIDGE_DRIVER_SYMBOL(cuGraphKernelNodeGetAttribute)(
      node, CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE, &value);
  return result == CUDA_SUCCESS && value.deviceUpdatableKernelNode.deviceUpdatable != 0;
}

CUgraphNodeType type_of(CUgraphNode node) {
  CUgraphNodeType type{};
  RIDGE_DRIVER(cuGraphNodeGetType, node, &type);
  return type;
}

CUDA_KERNEL_NODE_PARAMS kernel_of(CUgraphNode node, CUcontext context) {
  if (can_be_changed_by_gpu(node)) throw Failure("a kernel may change it");
  CUDA_KERNEL_NODE_PARAMS kernel{};
  RIDGE_DRIVER(cuGraphKernelNodeGetParams, node, &kernel);
  if (kernel.ctx != nullptr && kernel.ctx != context) throw Failure("it spans several contexts");
  if (kernel.func == nullptr) kernel.func = reinterpret_cast<CUfunction>(kernel.kern);
  return kernel;
}

StoredCall fill_call(CUgraphNode node) {
  CUDA_MEMSET_NODE_PARAMS fill{};
  RIDGE_DRIVER(cuGraphMemsetNodeGetParams, node, &fill);
  return [fill] {
    // A single row has no pitch.
    for (size_t row = 0; row < fill.height; ++row) {
      const CUdeviceptr start = fill.dst + row * fill.pitch;
      if (fill.elementSize == sizeof(uint8_t)) {
        RIDGE_DRIVER(cuMemsetD8Async, start, fill.value, fill.width, nullptr);
      } else if (fill.elementSize == sizeof(uint16_t)) {
        RIDGE_DRIVER(cuMemsetD16Async, start, fill.value, fill.width, nullptr);
      } else {
        RIDGE_DRIVER(cuMemsetD32Async, start, fill.value, fill.width, nullptr);
      }
    }
  };
}

StoredCall copy_call(CUgraphNode node) {
  CUDA_MEMCPY3D copy{.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                     .dstMemoryType = CU_MEMORYTYPE_UNIFIED};
  RIDGE_DRIVER(cuGraphMemcpyNodeGetParams, node, &copy);
  return [copy] { RIDGE_DRIVER(cuMemcpy3DAsync, &copy, nullptr); };
}

}  // namespace

GraphCopy::GraphCopy(CUgraph graph, CUcontext context) : context_(context) {
  for (CUgraphNode node : nodes_in_order(graph)) {
    const CUgraphNodeType type = type_of(node);
    if (type == CU_GRAPH_NODE_TYPE_KERNEL) {
      const CUDA_KERNEL_NODE_PARAMS kernel = kernel_of(node, context);
      calls_.push_back(store_launch(kernels_.emplace_back(shape_of(kernel.func, kernel)),
                                    attributes_of(node), kernel.kernelParams, kernel.extra));
    } else if (type == CU_GRAPH_NODE_TYPE_MEMSET) {
      calls_.push_back(fill_call(node));
    } else if (type == CU_GRAPH_NODE_TYPE_MEMCPY) {
      calls_.push_back(copy_call(node));
    } else if (type != CU_GRAPH_NODE_TYPE_EMPTY) {
      throw Failure("it has a node of another kind");
    }
  }
}

std::vector<std::string> GraphCopy::symbols() const {
  std::vector<std::string> symbols;
  for (const LaunchShape& kernel : kernels_) symbols.push_back(symbol_of(kernel.function));
  return symbols;
}

bool GraphCopy::can_launch_nodes() const {
  return std::ranges::all_of(kernels_, [&](const LaunchShape& kernel) {
    return kernel.dynamic_shared_bytes == 0 ||
           kernel.dynamic_shared_bytes <=
               kernel_attribute(kernel.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                gpu_of(context_));
  });
}

void GraphCopy::launch_nodes() const {
  for (const StoredCall& call : calls_) call();
}

}  // namespace ridge::collect::nvidia
