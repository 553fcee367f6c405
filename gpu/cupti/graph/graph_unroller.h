#pragma once

#include <cupti.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "cupti/graph/graph_copy.h"
#include "cupti/kernel_selector.h"

namespace ridge::collect::nvidia {

/// CUPTI 13.0 cannot count the kernels of a CUDA graph. So this unrolls a graph's first launches:
/// the driver gets a decoy in its place, and the nodes are then launched one by one, to be counted
/// like any others. Safe to use from any thread.
///
/// CUPTI does not promise that the driver heeds a changed argument. The decoy therefore says
/// whether it ran, and only then are the nodes launched, so the work is done once in either case.
class GraphUnroller {
 public:
  /// `wanted` says how many dispatches have been measured or awaited so far. A graph is left alone
  /// once unrolling it no longer adds to that. Both must outlive this object.
  GraphUnroller(const KernelSelector& selector, const std::atomic<uint64_t>& wanted);
  ~GraphUnroller();

  /// These follow the calls that make, change and destroy executable graphs, as those return.
  void note_made(const CUpti_CallbackData& call);
  void note_changed(const CUpti_CallbackData& call);
  /// Must be called before a context ends.
  void forget_all();

  /// Puts the decoy into a graph launch that is about to be made, if it is to be unrolled.
  void enter_launch(const CUpti_CallbackData& call);
  /// Does the work of the graph that this thread's launch put aside, if any, and waits for it.
  void exit_launch(const CUpti_CallbackData& call);

 private:
  class Decoy;
  struct Graph;

  const KernelSelector& selector_;
  const std::atomic<uint64_t>& wanted_;
  std::atomic<bool> is_off_ = false;
  std::mutex mutex_;
  std::map<CUgraphExec, std::shared_ptr<Graph>> graphs_;
  static thread_local std::shared_ptr<Graph> put_aside_;
};

}  // namespace ridge::collect::nvidia
