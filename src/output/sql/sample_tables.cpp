#include "output/sql/sample_tables.h"

#include <algorithm>
#include <array>

namespace ridge::output {
namespace {

/// In the order in which rocprofiler-sdk numbers them.
constexpr auto kNumberedStallReasons = std::to_array<std::string_view>(
    {"NONE", "NO_INSTRUCTION_AVAILABLE", "ALU_DEPENDENCY", "WAITCNT", "INTERNAL_INSTRUCTION",
     "BARRIER_WAIT", "ARBITER_NOT_WIN", "ARBITER_WIN_EX_STALL", "OTHER_WAIT", "SLEEP_WAIT"});

SqliteValue stall_reason_number(std::string_view reason) {
  const auto* found = std::ranges::find(kNumberedStallReasons, reason);
  if (found == kNumberedStallReasons.end()) return {};
  return found - kNumberedStallReasons.begin();
}

/// By the kernel's index. NULL where --group-by split the kernel: its samples cannot be split, and
/// would be wrong for any one part.
std::map<std::optional<size_t>, SqliteValue> ids_of_whole_kernels(const WorkloadReport& workload,
                                                                  int64_t first_kernel) {
  std::map<std::optional<size_t>, SqliteValue> ids;
  int64_t id = first_kernel;
  for (const KernelReport& kernel : workload.kernels) {
    const bool is_whole = kernel.is_measured() && !ids.contains(kernel.index);
    ids[kernel.index] = is_whole ? id : SqliteValue();
    ++id;
  }
  return ids;
}

}  // namespace

void SampleTables::add(const WorkloadReport& workload, int64_t workload_id, int64_t first_kernel) {
  if (!workload.pc_samples) return;
  auto kernel_ids = ids_of_whole_kernels(workload, first_kernel);
  for (const SampledKernel& kernel : workload.pc_samples->kernels) {
    kernel_id_ = kernel_ids[kernel.index];
    code_.add({++code_id_, kernel_id_, workload_id, sqlite_text(kernel.name),
               workload.pc_samples->method});
    add_code(kernel);
  }
}

void SampleTables::add_code(const SampledKernel& kernel) {
  if (kernel.instructions.empty()) return;
  known_files_.clear();
  for (const InstructionReport& instruction : kernel.instructions) add_instruction(instruction);

  dependencies_.add({instruction_id_});
  const auto has_stalls = [](const InstructionReport& one) { return !one.count.stalls.empty(); };
  if (std::ranges::none_of(kernel.instructions, has_stalls)) {
    stalls_.add({instruction_id_, {}, {}, {}});
  }
}

void SampleTables::add_instruction(const InstructionReport& instruction) {
  const int64_t id = ++instruction_id_;
  instructions_.add({id, code_id_, sqlite_integer(instruction.offset),
                     sqlite_text(instruction.text), sqlite_text(instruction.source.text())});

  if (instruction.source.frames.empty()) origins_.add({id, source_line_id({}), 0});
  int64_t depth = 0;
  for (const SourceLine& frame : instruction.source.frames) {
    origins_.add({id, source_line_id(frame), depth++});
  }

  const SampleCount& count = instruction.count;
  counts_.add({id, id, count.samples, sqlite_integer(count.issued),
               count.issued ? count.samples - *count.issued : SqliteValue()});
  for (const StallReport& stall : count.stalls) {
    stalls_.add({id, stall_reason_number(stall.reason), sqlite_text(stall.reason), stall.samples});
  }
}

int64_t SampleTables::source_line_id(const SourceLine& place) {
  const auto& [path, number] = place;
  SourceFile& file = known_files_[path];
  if (file.lines.empty()) {
    file.id = ++file_id_;
    files_.add({file.id, kernel_id_, sqlite_text(path)});
  }
  const auto [line, is_new] = file.lines.try_emplace(number, line_id_ + 1);
  if (is_new) lines_.add({++line_id_, file.id, sqlite_integer(number)});
  return line->second;
}

void SampleTables::finish() {
  for (SqliteTable* table :
       {&code_, &instructions_, &dependencies_, &files_, &lines_, &origins_, &counts_, &stalls_}) {
    table->finish();
  }
}

}  // namespace ridge::output
