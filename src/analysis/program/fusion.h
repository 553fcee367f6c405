// A chain is some memory-bound operators of one module whose work one kernel could do.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "analysis/program/operator_work.h"

namespace ridge::analysis {

/// This is what one call of an operator did on the GPU.
struct TimedCall {
  /// This is null if its work is not known, or it is not timed.
  const OperatorWork* work = nullptr;
  double ns = 0;
  uint32_t stream = kNoRow;
  /// It begins a step, or follows a kernel that has no operator.
  bool follows_break = false;
};

struct Chain {
  /// These are indices of the calls, in order.
  std::vector<uint32_t> links;
  /// This is the path of the module to compile, as in OperatorSite.
  std::string_view module;
  double ns = 0;
  double fused_ns = 0;
  /// These are kAbsent if the trace has no types.
  double bytes = 0;
  double fused_bytes = 0;
};

/// Calls `use` for each chain that would be faster as one kernel. There is one of `calls` for each
/// call of `operators`.
void find_chains(const OperatorCalls& operators, std::span<const TimedCall> calls,
                 const ProgramDefinitions& definitions,
                 const std::function<void(const Chain&)>& use);

}  // namespace ridge::analysis
