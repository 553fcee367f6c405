#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collect/plan/dispatch_filter.h"
#include "model/recording.h"

namespace ridge::collect {

/// The launches of one run, and which of them may stand for the others of their shape.
///
/// Counters of different launches can be combined only if those did the same work. Equal shapes do
/// not prove that, since arguments may differ, so their times must agree too.
class DispatchStatistics {
 public:
  struct Entry {
    uint32_t shape = 0;
    /// Numbers the pairs of a process and a GPU.
    uint32_t lane = 0;
    /// Among the launches of its kernel in its lane, from 1.
    int64_t number = 0;
    double ns = 0;
    /// The user's filter takes it.
    bool wanted = false;
    /// Wanted, warm, and about as long as most of its shape.
    bool typical = false;
  };

  /// Some wanted launches of one shape.
  struct Subset {
    size_t launches = 0;
    size_t typical = 0;
    double typical_ns = 0;

    void add(const Entry& entry);
  };

  struct Kernel {
    std::vector<size_t> shapes;
    size_t launches = 0;
    double ns = 0;
  };

  DispatchStatistics(const Recording& recording, const DispatchFilter& filter);

  /// One for each dispatch.
  std::span<const Entry> entries() const { return entries_; }
  /// The highest number of a wanted launch.
  int64_t last_number() const { return last_number_; }
  size_t lanes() const { return lanes_; }
  size_t shapes() const { return shapes_.size(); }
  /// The time of a shape's wanted launches, and of all that are wanted.
  double time_of(size_t shape) const { return shapes_[shape].ns; }
  double total_time() const { return total_ns_; }
  size_t launches_of(size_t shape) const { return shapes_[shape].launches; }
  /// The wanted shapes of each kernel that has any. Kernels and shapes are by time, shortest first.
  const std::vector<Kernel>& kernels() const { return kernels_; }

  /// By shape.
  std::vector<Subset> subsets_in(const Pass& pass) const;
  bool is_whole(size_t shape, const Subset& subset) const;
  /// Whether it is whole, or its typical launches took as long as the shape's do on average.
  bool stands_for(size_t shape, const Subset& subset) const;
  /// Whether any part of the shape's launches could stand for them all.
  bool is_steady(size_t shape) const { return shapes_[shape].steady; }

  /// These set to kNoRow the dispatches of a pass that the user did not ask for, and those whose
  /// counters would misrepresent their shape.
  void drop_unwanted(Pass& pass) const;
  void drop_unrepresentative(Pass& pass) const;

 private:
  struct ShapeTimes {
    size_t launches = 0;
    double ns = 0;
    bool steady = false;
  };

  void list_kernels(const Shapes& shapes);
  void mark_typical(size_t shape, std::span<Entry* const> launches);

  std::vector<Entry> entries_;
  std::vector<ShapeTimes> shapes_;
  std::vector<Kernel> kernels_;
  size_t lanes_ = 0;
  int64_t last_number_ = 0;
  double total_ns_ = 0;
};

}  // namespace ridge::collect
