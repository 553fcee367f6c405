#include "cupti/graph/graph_unroller.h"

#include <future>
#include <string_view>
#include <utility>

#include "cupti/driver_call.h"
#include "cupti/ticker.h"
#include "cupti/vendor.h"

namespace ridge::collect::nvidia {
namespace {

/// The Scheduler has made up its mind on a site by its seventh dispatch, or says that it waits.
constexpr int kMostIdleLaunches = 7;

/// Every variant of a function has its first parameters in common with these.
template <class Params>
Params& leading_params(const CUpti_CallbackData& call) {
  return *static_cast<Params*>(const_cast<void*>(call.functionParams));
}

struct Making {
  CUgraphExec handle = nullptr;
  CUgraph source = nullptr;
  bool is_update = false;
};

Making making_of(const CUpti_CallbackData& call) {
  if (std::string_view(call.functionName).starts_with("cuGraphExecUpdate")) {
    const auto& update = leading_params<cuGraphExecUpdate_params>(call);
    return {update.hGraphExec, update.hGraph, true};
  }
  const auto& instantiation = leading_params<cuGraphInstantiateWithFlags_params>(call);
  return {*instantiation.phGraphExec, instantiation.hGraph};
}

/// The calls that a callback makes are not counted, so another thread makes these.
void launch_from_new_thread(const GraphCopy& copy) {
  std::async(std::launch::async, [&] {
    block_signals();
    const CurrentContext current(copy.context());
    copy.launch_nodes();
    RIDGE_DRIVER(cuCtxSynchronize);
  }).get();
}

}  // namespace

/// A Decoy is a graph that does nothing but say that it ran.
class GraphUnroller::Decoy {
 public:
  Decoy() {
    CUgraph graph = nullptr;
    RIDGE_DRIVER(cuGraphCreate, &graph, 0);
    const Undo created([&] { RIDGE_DRIVER_SYMBOL(cuGraphDestroy)(graph); });
    const CUDA_HOST_NODE_PARAMS say{[](void* self) { static_cast<Decoy*>(self)->runs_++; }, this};
    CUgraphNode node = nullptr;
    RIDGE_DRIVER(cuGraphAddHostNode, &node, graph, nullptr, 0, &say);
    RIDGE_DRIVER(cuGraphInstantiateWithFlags, &handle_, graph, 0);
  }
  ~Decoy() { RIDGE_DRIVER_SYMBOL(cuGraphExecDestroy)(handle_); }
  Decoy(const Decoy&) = delete;
  Decoy& operator=(const Decoy&) = delete;

  CUgraphExec handle() const { return handle_; }
  /// Gives true once for each time that it has run. Only one thread may ask at a time.
  bool take_run() {
    if (runs_ == 0) return false;
    --runs_;
    return true;
  }

 private:
  CUgraphExec handle_ = nullptr;
  std::atomic<int> runs_ = 0;
};

struct GraphUnroller::Graph {
  Graph(CUgraph graph, CUcontext context) : copy(graph, context) {}

  GraphCopy copy;
  Decoy decoy;
  std::mutex mutex;
  /// So many launches in a row have been unrolled for nothing.
  std::atomic<int> idle_launches = 0;
};

thread_local std::shared_ptr<GraphUnroller::Graph> GraphUnroller::put_aside_;

GraphUnroller::GraphUnroller(const KernelSelector& selector, const std::atomic<uint64_t>& wanted)
    : selector_(selector), wanted_(wanted) {}

GraphUnroller::~GraphUnroller() = default;

void GraphUnroller::note_made(const CUpti_CallbackData& call) {
  if (result_of(call) != CUDA_SUCCESS) return;
  const auto [handle, source, is_update] = making_of(call);
  const std::scoped_lock lock(mutex_);
  const auto old = graphs_.extract(handle);
  const int idle_launches = old ? old.mapped()->idle_launches.load() : 0;
  try {
    // A kernel can launch such a graph, but only from inside another.
    cuuint64_t flags = 0;
    RIDGE_DRIVER(cuGraphExecGetFlags, handle, &flags);
    if ((flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) != 0) is_off_ = true;
    // An update keeps some of what other calls have changed, so a graph that was given up stays so.
    if (is_off_ || (is_update && !old)) return;
    auto graph = std::make_shared<Graph>(source, call.context);
    if (!selector_.takes_graph(graph->copy.symbols())) return;
    graph->idle_launches = idle_launches;
    graphs_.emplace(handle, std::move(graph));
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): Ridge names the uncounted kernels.
  }
}

void GraphUnroller::note_changed(const CUpti_CallbackData& call) {
  const std::scoped_lock lock(mutex_);
  graphs_.erase(leading_params<cuGraphExecDestroy_params>(call).hGraphExec);
}

void GraphUnroller::forget_all() {
  const std::scoped_lock lock(mutex_);
  graphs_.clear();
}

void GraphUnroller::enter_launch(const CUpti_CallbackData& call) {
  auto& launch = leading_params<cuGraphLaunch_params>(call);
  const std::scoped_lock lock(mutex_);
  const auto known = graphs_.find(launch.hGraph);
  if (is_off_ || known == graphs_.end()) return;
  const Graph& graph = *known->second;
  if (graph.idle_launches >= kMostIdleLaunches && !selector_.needs_every_dispatch()) {
    graphs_.erase(known);
    return;
  }
  // Only this context is waited for, to learn whether the decoy ran.
  CUcontext of_stream = nullptr;
  RIDGE_DRIVER_SYMBOL(cuStreamGetCtx)(launch.hStream, &of_stream);
  if (of_stream != call.context || graph.copy.context() != call.context ||
      !graph.copy.can_launch_nodes()) {
    return;
  }
  put_aside_ = known->second;
  launch.hGraph = graph.decoy.handle();
}

void GraphUnroller::exit_launch(const CUpti_CallbackData& call) {
  const std::shared_ptr<Graph> graph = std::exchange(put_aside_, nullptr);
  if (graph == nullptr || result_of(call) != CUDA_SUCCESS) return;
  const std::scoped_lock one_at_a_time(graph->mutex);
  const uint64_t wanted = wanted_;
  try {
    RIDGE_DRIVER(cuCtxSynchronize);
    if (!graph->decoy.take_run()) {
      is_off_ = true;
      return;
    }
    launch_from_new_thread(graph->copy);
  } catch (const std::exception& error) {
    is_off_ = true;
    *static_cast<CUresult*>(call.functionReturnValue) = CUDA_ERROR_LAUNCH_FAILED;
    throw Failure(error.what(), Failure::Cause::kGraphCutShort);
  }
  graph->idle_launches = wanted_ == wanted ? graph->idle_launches + 1 : 0;
}

}  // namespace ridge::collect::nvidia
