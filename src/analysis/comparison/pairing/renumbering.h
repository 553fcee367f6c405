#pragma once

#include <string>
#include <vector>

#include "report/comparison.h"

namespace ridge::analysis {

/// A compiler may number a kernel anew. A NumberedKernel holds what it takes to find it again.
struct NumberedKernel {
  std::string name;
  double total_ns = 0;
};

/// Compilers number a function's lambdas, and torch.compile its kernels, in order. So one that is
/// added or removed gives its old number to other code. This pairs, by their indexes, the kernels
/// of each such series that differs between the runs: in order, and so that their times fit best.
std::vector<Both<size_t>> match_renumbered(const Both<std::vector<NumberedKernel>>& kernels);

}  // namespace ridge::analysis
