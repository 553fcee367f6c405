#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collect/plan/dispatch_filter.h"
#include "model/recording.h"

namespace ridge::collect {

/// DispatchStatistics tells which dispatches of one run may stand for the others of their shape.
///
/// Counters of different dispatches can be combined only if those did the same work. Equal shapes
/// do not prove that, since arguments may differ, so their times must agree too.
class DispatchStatistics {
 public:
  struct Entry {
    uint32_t shape = 0;
    /// A lane numbers the pairs of a process and a GPU.
    uint32_t lane = 0;
    /// This is its place among the dispatches of its kernel in its lane, from 1.
    int64_t number = 0;
    double ns = 0;
    /// The user's filter takes it.
    bool wanted = false;
    /// It is wanted, warm, and about as long as most of its shape.
    bool typical = false;
  };

  /// A Subset sums some wanted dispatches of one shape.
  struct Subset {
    size_t dispatches = 0;
    size_t typical = 0;
    double typical_ns = 0;

    void add(const Entry& entry);
  };

  struct Kernel {
    std::vector<size_t> shapes;
    size_t dispatches = 0;
    double ns = 0;
  };

  DispatchStatistics(const Recording& recording, const DispatchFilter& filter);

  /// There is one for each dispatch.
  std::span<const Entry> entries() const { return entries_; }
  /// Gives the highest number of a wanted dispatch.
  int64_t last_number() const { return last_number_; }
  size_t lanes() const { return lanes_; }
  size_t shapes() const { return shapes_.size(); }
  /// These give the time of a shape's wanted dispatches, and of all that are wanted.
  double time_of(size_t shape) const { return shapes_[shape].ns; }
  double total_time() const { return total_ns_; }
  size_t dispatches_of(size_t shape) const { return shapes_[shape].dispatches; }
  /// Gives the wanted shapes of each kernel that has any. Both are ordered shortest first.
  const std::vector<Kernel>& kernels() const { return kernels_; }

  /// Gives a subset for each shape.
  std::vector<Subset> subsets_in(const Pass& pass) const;
  bool is_whole(size_t shape, const Subset& subset) const;
  /// Says whether it is whole, or its typical dispatches took as long as the shape's on average.
  bool stands_for(size_t shape, const Subset& subset) const;
  /// Says whether any part of the shape's dispatches could stand for them all.
  bool is_steady(size_t shape) const { return shapes_[shape].steady; }

  /// These set to kNoRow the dispatches of a pass that the user did not ask for, and those whose
  /// counters would misrepresent their shape.
  void drop_unwanted(Pass& pass) const;
  void drop_unrepresentative(Pass& pass) const;

 private:
  struct ShapeTimes {
    size_t dispatches = 0;
    double ns = 0;
    bool steady = false;
  };

  void list_kernels(const Shapes& shapes);
  void mark_typical(size_t shape, std::span<Entry* const> dispatches);

  std::vector<Entry> entries_;
  std::vector<ShapeTimes> shapes_;
  std::vector<Kernel> kernels_;
  size_t lanes_ = 0;
  int64_t last_number_ = 0;
  double total_ns_ = 0;
};

}  // namespace ridge::collect
