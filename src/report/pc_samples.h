#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/inline_stack.h"
#include "report/description/describe.h"

namespace ridge::inline report {

// Where waves were found by PC sampling. Percentages are of their kernel's samples.

RIDGE_DESCRIBE(InlineStack, (innermost, "source", kOrNull), (callers, "inlined_at"));

struct StallReport {
  /// "WAITCNT".
  std::string reason;
  int64_t samples = 0;
  double percent = 0;
};
RIDGE_DESCRIBE(StallReport, (reason, kPublic), samples, percent);

/// The samples of an instruction, a source line or a kernel.
struct SampleCount {
  int64_t samples = 0;
  /// For a kernel, of all the workload's samples.
  double percent = 0;
  /// Stochastic sampling only: those in which the wave issued, and the rest, commonest first.
  std::optional<int64_t> issued;
  std::vector<StallReport> stalls;

  std::optional<std::vector<std::pair<std::string_view, int64_t>>> stalls_by_reason() const;
};
RIDGE_DESCRIBE(SampleCount, samples, percent, issued, (stalls_by_reason, "stalls"));

struct InstructionReport {
  std::optional<int64_t> offset;
  std::string text;
  InlineStack source;
  SampleCount count;
};
RIDGE_DESCRIBE(InstructionReport, offset, (text, kPublic, kOrNull), (source, kInline),
               (count, kInline));

/// A line that was inlined in several places has one for each.
struct SourceLineReport {
  InlineStack source;
  SampleCount count;
};
RIDGE_DESCRIBE(SourceLineReport, (source, kInline), (count, kInline));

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
RIDGE_DESCRIBE(SampledKernel, index, (name, kOrNull), (short_name, kOrNull), (count, kInline),
               instruction_count, instructions, line_count, lines);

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
RIDGE_DESCRIBE(PcSampleReport, (method, kPublic), samples, (reasons, "stall_reasons", kPublic),
               kernels);

}  // namespace ridge::inline report
