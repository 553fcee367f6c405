#include "collect/nvidia/variants.h"

namespace ridge::collect::nvidia {
namespace {

/// The tracer's code may need a few registers more than the kernel has.
constexpr uint32_t kMostAddedRegisters = 8;

void for_each_launch(std::span<const std::vector<ProcessLog>> executions, const auto& visit) {
  for (const std::vector<ProcessLog>& logs : executions) {
    for (const ProcessLog& log : logs) {
      for (const protocol::Launch& launch : log.launches) visit(launch, log);
    }
  }
}

}  // namespace

Variants::Variants(std::span<const std::vector<ProcessLog>> executions) {
  for_each_launch(executions, [&](const protocol::Launch& launch, const ProcessLog& log) {
    if (log.counted.contains(launch.call)) return;
    traced_registers_[{log.text(launch.kernel), launch.shared_bytes}].insert(launch.registers);
  });
  for_each_launch(executions, [&](const protocol::Launch& launch, const ProcessLog& log) {
    const auto counted = log.counted.find(launch.call);
    if (counted == log.counted.end()) return;
    const Resources seen{launch.registers, counted->second.local_bytes};
    Resources& known = counted_.try_emplace(variant_of(launch, log), seen).first->second;
    if (known.registers != seen.registers) known.registers = kUnknown;
    if (known.local_bytes != seen.local_bytes) known.local_bytes = kUnknown;
  });
}

Variants::Variant Variants::variant_of(const protocol::Launch& launch,
                                       const ProcessLog& log) const {
  Variant variant{{log.text(launch.kernel), launch.shared_bytes}, launch.registers};
  const auto traced = traced_registers_.find(variant.first);
  if (traced == traced_registers_.end()) return variant;
  const auto nearest = traced->second.lower_bound(launch.registers);
  if (nearest != traced->second.end() && *nearest <= launch.registers + kMostAddedRegisters) {
    variant.second = *nearest;
  }
  return variant;
}

Launch Variants::describe(const protocol::Launch& launch, const ProcessLog& log) const {
  const Variant variant = variant_of(launch, log);
  const auto found = counted_.find(variant);
  const Resources known = found != counted_.end() ? found->second : Resources();
  return {.grid = static_cast<int64_t>(launch.blocks * launch.threads_per_block),
          .workgroup = launch.threads_per_block,
          .lds = launch.shared_bytes,
          .scratch = known.local_bytes,
          .vgprs = known.registers != kUnknown ? known.registers : variant.second};
}

}  // namespace ridge::collect::nvidia
