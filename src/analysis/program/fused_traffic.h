#pragma once

#include <cstddef>
#include <map>
#include <span>

#include "analysis/program/operator_work.h"

namespace ridge::analysis {

struct Volume {
  double elements = 0;
  /// This is kAbsent if the trace has no types.
  double bytes = 0;

  void add(const Tensor& tensor, size_t count);
};

/// A fused kernel reads the inputs of its chain and writes the outputs, each once. A trace does not
/// say which tensor is which, so they are told apart by their sizes and types alone.
class FusedTraffic {
 public:
  /// The run begins with a link of the chain. Operators in it that cannot be fused stay as they
  /// are, and what they read must be written. Calls of one site must share their OperatorWork.
  FusedTraffic(std::span<const OperatorWork* const> run, bool is_backward);

  /// Tells whether the operator could take a result that nothing has read yet.
  bool feeds(const OperatorWork& next) const;
  Volume eager() const { return eager_; }
  Volume fused() const;

 private:
  /// This is what is known of the tensors of one size and type.
  struct Flow {
    /// These reads found no result to take, and so are of inputs, or of a tensor read before.
    size_t open_reads = 0;
    size_t most_open_at_once = 0;
    /// An operator has combined a result with such a read, as the sum in `a * b + c` does.
    bool has_late_input = false;
    /// An operator that works in place brings in tensors of its own, such as an optimiser's state.
    size_t state_reads = 0;
    size_t unread_results = 0;
    size_t results_for_library = 0;
    /// Several of the library's operators may read one result. They have so many since the last.
    size_t with_library = 0;
    /// The chain made the first of them, by a cast.
    bool is_cast = false;
  };

  Tensor typed(const Tensor& tensor) const;
  void add_link(const OperatorWork& link, bool takes_results);
  void add_library_call(const OperatorWork& call);

  bool is_backward_;
  /// A list of tensors has no recorded type, so it is given that of the last result.
  const ElementType* type_ = nullptr;
  std::map<Tensor, Flow> flows_;
  Volume eager_;
};

}  // namespace ridge::analysis
