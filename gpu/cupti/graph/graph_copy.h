#pragma once

#include <cuda.h>

#include <string>
#include <vector>

#include "cupti/stored_call.h"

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
  CUcontext context_;
  std::vector<LaunchShape> kernels_;
  std::vector<StoredCall> calls_;
};

}  // namespace ridge::collect::nvidia
