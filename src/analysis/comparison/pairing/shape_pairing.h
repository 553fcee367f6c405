#pragma once

#include <vector>

#include "report/comparison.h"

namespace ridge::analysis {

/// A kernel may run in several shapes, which are compared one by one. It has an entry for each.
using ShapeEntries = std::vector<const KernelReport*>;

inline const Launch& launch_of(const KernelReport& entry) { return entry.shapes.front().launch; }

/// Pairs the shapes of a kernel with those of its counterpart, as far as it is clear which goes
/// with which. Takes those that it pairs out of `shapes`.
std::vector<KernelPair> pair_shapes(Both<ShapeEntries>& shapes);

}  // namespace ridge::analysis
