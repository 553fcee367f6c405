#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "model/inline_stack.h"
#include "model/launch.h"

namespace ridge::inline model {

/// This counts how often PC sampling found waves at one instruction of a kernel, in all dispatches.
struct SampledInstruction {
  /// The name is spelt as in Shapes. It is empty if the recording does not name the kernel.
  std::string kernel;
  /// Bytes into its code object. Without it, as in rocprofv3's CSV, instructions of equal text and
  /// source line count as one.
  int64_t offset = kUnknown;
  /// The disassembly, which may be empty.
  std::string text;
  InlineStack source;
  int64_t samples = 0;
  /// Stochastic sampling only: the samples in which the wave issued the instruction, and the rest
  /// by why it did not ("WAITCNT", "ARBITER_NOT_WIN"). Together they make `samples`.
  int64_t issued = kUnknown;
  std::map<std::string, int64_t, std::less<>> stalls;

  bool operator==(const SampledInstruction&) const = default;
};

/// Where the program counters of waves were, in a run that sampled them.
struct PcSamples {
  enum class Method : uint8_t { kHostTrap, kStochastic };

  Method method = Method::kHostTrap;
  /// Ordered by kernel, then offset.
  std::vector<SampledInstruction> instructions;
};

}  // namespace ridge::inline model
