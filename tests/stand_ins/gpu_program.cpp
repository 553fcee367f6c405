// A program for the stand-in GPU, which takes its steps from its arguments:
//
//   launch SYMBOL BLOCKS THREADS TIMES
//   graph SYMBOL TIMES    captures one launch, then launches the graph
//   quit                  ends without running exit handlers

#include <unistd.h>

#include <map>
#include <string>

#include "gpu.h"

namespace {

/// Outlives the exit handlers that read the names.
std::map<std::string, stand_in::Kernel> kernels;

stand_in::Kernel* kernel(const std::string& symbol) {
  return &kernels.try_emplace(symbol, stand_in::Kernel{symbol}).first->second;
}

void launch(const std::string& symbol, unsigned blocks, unsigned threads) {
  cuLaunchKernel(reinterpret_cast<CUfunction>(kernel(symbol)), blocks, 1, 1, threads, 1, 1, 0,
                 nullptr, nullptr, nullptr);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  cuInit(0);
  char** next = argv + 1;
  const auto number = [&] { return static_cast<unsigned>(std::stoul(*next++)); };
  while (*next != nullptr) {
    const std::string step = *next++;
    if (step == "quit") _exit(0);
    const std::string symbol = *next++;
    if (step == "launch") {
      const unsigned blocks = number();
      const unsigned threads = number();
      for (unsigned times = number(); times > 0; --times) launch(symbol, blocks, threads);
    } else {
      cuStreamBeginCapture(nullptr, CU_STREAM_CAPTURE_MODE_GLOBAL);
      launch(symbol, 1, 32);
      cuStreamEndCapture(nullptr, nullptr);
      for (unsigned times = number(); times > 0; --times) {
        cuGraphLaunch(reinterpret_cast<CUgraphExec>(kernel(symbol)), nullptr);
      }
    }
  }
  return 0;
}
