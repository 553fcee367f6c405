#pragma once

#include <vector>

#include "report/comparison.h"

namespace ridge::analysis {

/// The entries of one kernel, each of one launch shape.
using ShapeEntries = std::vector<const KernelReport*>;

inline const Launch& launch_of(const KernelReport& entry) { return entry.shapes.front().launch; }

/// Pairs the shapes of a kernel with those of its counterpart, as far as it is clear which goes
/// with which. Takes those that it pairs out of `shapes`.
std::vector<KernelPair> pair_shapes(Both<ShapeEntries>& shapes);

}  // namespace ridge::analysis
