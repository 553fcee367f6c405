#pragma once

#include <cstdint>
#include <vector>

#include "model/recording.h"

namespace ridge::analysis {

/// One shape may be launched on work of several sizes, as a GEMM with a workgroup for each CU is.
/// Where only some of its dispatches were counted, each of the others should be taken to be like
/// those that took about as long. WorkSizes sorts dispatches into such classes.
class WorkSizes {
 public:
  explicit WorkSizes(const Recording& recording);

  /// Classes are numbered from 0, in the order of their shapes. Most shapes have one.
  uint32_t class_of(const Dispatch& dispatch) const;

 private:
  /// For each shape, this is the number of its first class. One more ends the last shape's.
  std::vector<uint32_t> first_class_;
  /// For each class, this is the least time of its dispatches.
  std::vector<double> least_ns_;
};

}  // namespace ridge::analysis
