#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "report/inline_stack.h"

namespace ridge {

// Where waves were found by PC sampling. Percentages are of their kernel's samples.

struct StallReport {
  /// "WAITCNT".
  std::string reason;
  int64_t samples = 0;
  double percent = 0;
};

/// The samples of an instruction, a source line or a kernel.
struct SampleCount {
  int64_t samples = 0;
  /// For a kernel, of all the workload's samples.
  double percent = 0;
  /// Stochastic sampling only: those in which the wave issued, and the rest, commonest first.
  std::optional<int64_t> issued;
  std::vector<StallReport> stalls;
};

struct InstructionReport {
  std::optional<int64_t> offset;
  std::string text;
  InlineStack source;
  SampleCount count;
};

/// A line that was inlined in several places has one for each.
struct SourceLineReport {
  InlineStack source;
  SampleCount count;
};

struct SampledKernel {
  /// As in KernelReport. Samples of no known kernel have no index and no names.
  std::optional<size_t> index;
  std::string name;
  std::string short_name;
  SampleCount count;
  /// The hottest, as many as the query asked for and in its order, and how many there are.
  std::vector<InstructionReport> instructions;
  size_t instruction_count = 0;
  std::vector<SourceLineReport> lines;
  size_t line_count = 0;
};

struct PcSampleReport {
  /// "host_trap" or "stochastic".
  std::string method;
  /// In the whole workload, whatever the filters.
  int64_t samples = 0;
  /// By samples.
  std::vector<SampledKernel> kernels;
  /// The stall reasons that occur, each with its meaning.
  std::map<std::string, std::string> reasons;
};

}  // namespace ridge
