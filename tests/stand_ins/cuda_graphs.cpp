// The driver's graphs on the stand-in GPU. Each is a chain.

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "gpu.h"

// NOLINTBEGIN(readability-identifier-naming)

struct CUgraphNode_st {
  stand_in::Launch launch;
  CUDA_HOST_NODE_PARAMS host{};
  void* argument = nullptr;
};

struct CUgraph_st {
  std::vector<CUgraphNode_st> nodes;
};

struct CUgraphExec_st : CUgraph_st {};

namespace {

CUgraph captured = nullptr;

}  // namespace

CUgraph stand_in::captured_graph() { return captured; }

void stand_in::add_node(CUgraph graph, const Launch& launch) {
  graph->nodes.push_back({launch});
  graph->nodes.back().launch.in_graph = true;
}

CUresult cuStreamBeginCapture(CUstream, CUstreamCaptureMode) {
  return stand_in::call_driver(CUPTI_DRIVER_TRACE_CBID_cuStreamBeginCapture_v2, nullptr, nullptr,
                               [] { return cuGraphCreate(&captured, 0); });
}

CUresult cuStreamEndCapture(CUstream, CUgraph* graph) {
  return stand_in::call_driver(CUPTI_DRIVER_TRACE_CBID_cuStreamEndCapture, nullptr, nullptr, [&] {
    *graph = std::exchange(captured, nullptr);
    return CUDA_SUCCESS;
  });
}

CUresult cuGraphCreate(CUgraph* graph, unsigned) {
  *graph = new CUgraph_st;
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
  delete graph;
  return CUDA_SUCCESS;
}

CUresult cuGraphAddHostNode(CUgraphNode*, CUgraph graph, const CUgraphNode*, size_t,
                            const CUDA_HOST_NODE_PARAMS* host) {
  graph->nodes.push_back({.host = *host});
  return CUDA_SUCCESS;
}

// The last comes first, since the real order is arbitrary.
CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  *count = graph->nodes.size();
  for (size_t i = 0; nodes != nullptr && i < *count; ++i) nodes[i] = &graph->nodes[*count - 1 - i];
  return CUDA_SUCCESS;
}

CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData*,
                         size_t* count) {
  *count = std::max<size_t>(graph->nodes.size(), 1) - 1;
  for (size_t i = 0; from != nullptr && i < *count; ++i) {
    from[i] = &graph->nodes[i];
    to[i] = &graph->nodes[i + 1];
  }
  return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) {
  *type = node->host.fn != nullptr ? CU_GRAPH_NODE_TYPE_HOST : CU_GRAPH_NODE_TYPE_KERNEL;
  return CUDA_SUCCESS;
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* kernel) {
  node->argument = &node->launch.work;
  *kernel = {
      .func = reinterpret_cast<CUfunction>(const_cast<stand_in::Kernel*>(node->launch.kernel)),
      .gridDimX = static_cast<unsigned>(node->launch.blocks),
      .gridDimY = 1,
      .gridDimZ = 1,
      .blockDimX = static_cast<unsigned>(node->launch.threads),
      .blockDimY = 1,
      .blockDimZ = 1,
      .kernelParams = &node->argument};
  return CUDA_SUCCESS;
}

CUresult cuGraphKernelNodeGetAttribute(CUgraphNode, CUkernelNodeAttrID, CUkernelNodeAttrValue*) {
  return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* made, CUgraph graph, unsigned long long flags) {
  const cuGraphInstantiateWithFlags_params params{made, graph, flags};
  return stand_in::call_driver(CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithFlags, &params,
                               nullptr, [&] {
                                 *made = new CUgraphExec_st{*graph};
                                 return CUDA_SUCCESS;
                               });
}

CUresult cuGraphExecGetFlags(CUgraphExec, cuuint64_t* flags) {
  *flags = 0;
  return CUDA_SUCCESS;
}

// This disables the last node, whichever is named.
CUresult cuGraphNodeSetEnabled(CUgraphExec graph, CUgraphNode node, unsigned is_enabled) {
  const cuGraphNodeSetEnabled_params params{graph, node, is_enabled};
  return stand_in::call_driver(CUPTI_DRIVER_TRACE_CBID_cuGraphNodeSetEnabled, &params, nullptr,
                               [&] {
                                 graph->nodes.pop_back();
                                 return CUDA_SUCCESS;
                               });
}

CUresult cuGraphExecDestroy(CUgraphExec graph) {
  delete graph;
  return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec graph, CUstream stream) {
  cuGraphLaunch_params params{graph, stream};
  return stand_in::call_driver(CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch, &params, nullptr, [&] {
    if (std::getenv("STAND_IN_DEAF") == nullptr) graph = params.hGraph;
    for (const CUgraphNode_st& node : graph->nodes) {
      if (node.host.fn != nullptr) {
        node.host.fn(node.host.userData);
      } else {
        stand_in::execute(node.launch);
      }
    }
    return CUDA_SUCCESS;
  });
}

// NOLINTEND(readability-identifier-naming)
