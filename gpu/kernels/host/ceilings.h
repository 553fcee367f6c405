#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/host/benchmarks.h"

namespace ridge::kernels {

struct Ceiling {
  std::string_view column;
  /// In GB/s or GOP/s.
  double rate = 0;
};

/// The best rate of each benchmark. `doubts` gets any sign that something else used the GPU.
std::vector<Ceiling> measure_ceilings(Gpu& gpu, const Topology& topology,
                                      std::vector<std::string>& doubts);

}  // namespace ridge::kernels
