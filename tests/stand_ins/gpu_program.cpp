// A program for the stand-in GPU, which takes its steps from its arguments:
//
//   launch SYMBOL BLOCKS THREADS TIMES
//   capture STEPS end     makes the graph of their launches
//   callback              adds a call of the host to the graph that is being captured
//   disable               the graph's last node
//   graph TIMES           launches the graph
//   work UNITS            sets what each thread of later dispatches does
//   more UNITS            adds to that
//   shared BYTES          of later dispatches, which is also made their kernels' limit
//   copy BYTES            to the device
//   fill BYTES            of the device's memory
//   allocate, allocate-managed, free
//   scribble              the host adds a unit to the result, as it can through pinned memory
//   pin BYTES             of host memory
//   thread STEPS end      takes them in another thread
//   wait                  for the device
//   loop TIMES STEPS end
//   range NAME STEPS end  an NVTX range; a coloured-range is one that has attributes
//   shell COMMAND
//   raise SIGNAL          by number
//   pause                 prints a line, and waits for a signal
//   result                prints the units of work that were done
//   quit                  ends without running exit handlers

#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>

#include "gpu.h"

namespace {

/// Outlives the exit handlers that read the names.
std::map<std::string, stand_in::Kernel> kernels;
int work = 1;
int shared_bytes = 0;
CUgraphExec graph = nullptr;

stand_in::Kernel* kernel(const std::string& symbol) {
  return &kernels.try_emplace(symbol, stand_in::Kernel{symbol}).first->second;
}

void launch(const std::string& symbol, int blocks, int threads, int times) {
  void* arguments[] = {&work};
  auto* const function = reinterpret_cast<CUfunction>(kernel(symbol));
  cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, shared_bytes);
  for (; times > 0; --times) {
    cuLaunchKernel(function, blocks, 1, 1, threads, 1, 1, shared_bytes, nullptr, arguments,
                   nullptr);
  }
}

void launch_graph(int times) {
  for (; times > 0; --times) {
    if (cuGraphLaunch(graph, nullptr) != CUDA_SUCCESS) std::puts("failed");
  }
}

void add_callback() {
  const CUDA_HOST_NODE_PARAMS call{[](void*) { std::puts("called"); }};
  cuGraphAddHostNode(nullptr, stand_in::captured_graph(), nullptr, 0, &call);
}

/// Takes steps up to an `end` or the last, and returns what follows.
char** run(char** next);

char** capture(char** next) {
  cuStreamBeginCapture(nullptr, CU_STREAM_CAPTURE_MODE_GLOBAL);
  next = run(next);
  CUgraph captured = nullptr;
  cuStreamEndCapture(nullptr, &captured);
  cuGraphInstantiate(&graph, captured, 0);
  cuGraphDestroy(captured);
  return next;
}

char** run(char** next) {
  const auto number = [&] { return std::stoi(*next++); };
  while (*next != nullptr) {
    const std::string step = *next++;
    if (step == "end") break;
    if (step == "quit") _exit(0);
    if (step == "raise") std::raise(number());
    if (step == "pause" && dprintf(STDOUT_FILENO, "paused\n") > 0) pause();
    if (step == "result") std::printf("result %lu\n", stand_in::memory().units);
    if (step == "work") work = number();
    if (step == "shared") shared_bytes = number();
    if (step == "more") work += number();
    if (step == "copy") cuMemcpyHtoD(0, nullptr, number());
    if (step == "fill") cuMemsetD8Async(0, 0, number(), nullptr);
    if (step == "allocate") cuMemAlloc(nullptr, 1);
    if (step == "allocate-managed") cuMemAllocManaged(nullptr, 1, 0);
    if (step == "free") cuMemFree(0);
    if (step == "scribble") ++stand_in::memory().units;
    if (step == "pin") cuMemHostAlloc(nullptr, number(), 0);
    if (step == "thread") std::thread([&] { next = run(next); }).join();
    if (step == "callback") add_callback();
    if (step == "disable") cuGraphNodeSetEnabled(graph, nullptr, 0);
    if (step == "wait") cuStreamSynchronize(nullptr);
    // NOLINTNEXTLINE(bugprone-command-processor): running a command is the step.
    if (step == "shell" && std::system(*next++) != 0) std::abort();
    if (step == "launch") {
      launch(next[0], std::stoi(next[1]), std::stoi(next[2]), std::stoi(next[3]));
      next += 4;
    } else if (step == "capture") {
      next = capture(next);
    } else if (step == "graph") {
      launch_graph(number());
    } else if (step == "loop") {
      int times = number();
      for (char** const body = next; times > 0; --times) next = run(body);
    } else if (step == "range") {
      nvtxRangePushA(*next++);
      next = run(next);
      nvtxRangePop();
    } else if (step == "coloured-range") {
      const nvtxEventAttributes_t described{.message = {.ascii = *next++}};
      nvtxRangePushEx(&described);
      next = run(next);
      nvtxRangePop();
    }
  }
  return next;
}

}  // namespace

int main(int /*argc*/, char** argv) {
  cuInit(0);
  run(argv + 1);
  return 0;
}
