#include "import/trace/pc_sample_counter.h"

#include <fmt/core.h>

#include <algorithm>

#include "import/trace/trace.h"

namespace ridge::import {
namespace {

constexpr std::string_view kReasonPrefix = "ROCPROFILER_PC_SAMPLING_INSTRUCTION_NOT_ISSUED_REASON_";
/// Stands for all kernels of a run that has no kernel trace.
constexpr std::string_view kUnknownKernel = "(unknown kernel)";

}  // namespace

void PcSampleCounter::add(const PcSample& sample, int64_t count) {
  const std::tuple key(sample.kernel, sample.offset, trim(sample.text), trim(sample.source));
  auto entry = instructions_.find(key);
  if (entry == instructions_.end()) {
    entry = instructions_.emplace(Key(key), SampledInstruction()).first;
  }
  SampledInstruction& counts = entry->second;
  counts.samples += count;
  if (!sample.issued) return;
  counts.issued = std::max<int64_t>(counts.issued, 0) + (*sample.issued ? count : 0);
  // An issued instruction has a reason too, which means nothing.
  if (*sample.issued) return;
  std::string_view reason = trim(sample.stall_reason);
  if (reason.starts_with(kReasonPrefix)) reason.remove_prefix(kReasonPrefix.size());
  counts.stalls[std::string(reason)] += count;
}

void PcSampleCounter::add(const PcSamples& samples) {
  for (const auto& [instruction, issued, reason, count] : states_of(samples)) {
    add({instruction->kernel, instruction->offset, instruction->text, instruction->source.text(),
         issued, reason},
        count);
  }
}

std::optional<PcSamples> PcSampleCounter::finish() && {
  if (instructions_.empty()) return std::nullopt;
  PcSamples samples;
  for (auto& [key, counts] : instructions_) {
    const auto& [kernel, offset, text, source] = key;
    samples.instructions.push_back({kernel, offset, text, InlineStack::parse(source),
                                    counts.samples, counts.issued, std::move(counts.stalls)});
    if (counts.issued != kUnknown) samples.method = PcSamples::Method::kStochastic;
  }
  return samples;
}

std::vector<SampledState> states_of(const PcSamples& samples) {
  std::vector<SampledState> states;
  for (const SampledInstruction& instruction : samples.instructions) {
    int64_t rest = instruction.samples;
    const auto add = [&](std::optional<bool> issued, std::string_view reason, int64_t count) {
      if (count <= 0) return;
      states.push_back({&instruction, issued, reason, count});
      rest -= count;
    };
    add(true, "", instruction.issued);
    for (const auto& [reason, count] : instruction.stalls) add(false, reason, count);
    add(std::nullopt, "", rest);
  }
  return states;
}

SampledDispatches::SampledDispatches(const Run& run, std::optional<int64_t> process)
    : shapes_(run.shapes) {
  for (const Sample& sample : run.tables.front().samples) {
    if (process.value_or(sample.process) != sample.process) continue;
    shape_of_dispatch_.emplace(sample.dispatch.id, sample.dispatch.shape);
  }
}

std::string_view SampledDispatches::kernel(int64_t dispatch) const {
  if (shape_of_dispatch_.empty()) return kUnknownKernel;
  const auto found = shape_of_dispatch_.find(dispatch);
  return found == shape_of_dispatch_.end() ? std::string_view()
                                           : shapes_.kernel_name(found->second);
}

void add_pc_samples(Run& run, PcSamples samples, const std::set<int64_t>& dispatches) {
  drop_timeline(run);
  run.pc_samples = std::move(samples);
  std::vector<Sample>& traced = run.tables.front().samples;
  if (!traced.empty()) return;
  const uint32_t shape = run.shapes.intern(kUnknownKernel, 0, {});
  for (const int64_t id : dispatches) traced.push_back({.dispatch = {.id = id, .shape = shape}});
  run.notes.push_back({NoteCode::no_kernel_trace,
                       fmt::format("{} comes with no kernel trace, so its samples cannot be told "
                                   "apart by kernel. Add --kernel-trace to rocprofv3's options.",
                                   run.name)});
}

}  // namespace ridge::import
