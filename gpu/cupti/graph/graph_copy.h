#pragma once

#include <cuda.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace ridge::collect::nvidia {

/// A GraphCopy can do the work of a CUDA graph by ordinary calls, one node after another.
class GraphCopy {
 public:
  /// Throws a Failure unless each node copies, fills, or launches a kernel of `context` that only
  /// the host can change.
  GraphCopy(CUgraph graph, CUcontext context);

  CUcontext context() const { return context_; }
  std::vector<std::string> symbols() const;
  /// A graph keeps the limits that its kernels had, but the program may since have lowered them.
  bool can_launch_nodes() const;
  /// Puts all the work into the default stream of the current context.
  void launch_nodes() const;

 private:
  struct Destroyer {
    void operator()(CUgraph graph) const;
  };

  CUcontext context_;
  /// This owns the arguments of the kernels, and outlives the program's own graph.
  std::unique_ptr<CUgraph_st, Destroyer> clone_;
  std::vector<CUDA_KERNEL_NODE_PARAMS> kernels_;
  std::vector<std::function<void()>> calls_;
};

}  // namespace ridge::collect::nvidia
