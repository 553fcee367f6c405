#include "collect/nvidia/variants.h"

namespace ridge::collect::nvidia {
namespace {

/// The tracer's code may need a few registers more than the kernel has.
constexpr uint32_t kMostAddedRegisters = 8;

void for_each_dispatch(std::span<const std::vector<ProcessLog>> executions, const auto& visit) {
  for (const std::vector<ProcessLog>& logs : executions) {
    for (const ProcessLog& log : logs) {
      for (const protocol::Dispatch& dispatch : log.dispatches) visit(dispatch, log);
    }
  }
}

}  // namespace

Variants::Variants(std::span<const std::vector<ProcessLog>> executions) {
  for_each_dispatch(executions, [&](const protocol::Dispatch& dispatch, const ProcessLog& log) {
    if (dispatch.start_ns == 0 && log.counted.contains(dispatch.call)) return;
    traced_registers_[{log.text(dispatch.kernel), dispatch.shared_bytes}].insert(
        dispatch.registers);
  });
  for_each_dispatch(executions, [&](const protocol::Dispatch& dispatch, const ProcessLog& log) {
    const auto counted = log.counted.find(dispatch.call);
    if (counted == log.counted.end()) return;
    const Resources seen{counted->second.registers, counted->second.local_bytes};
    Resources& known = counted_.try_emplace(variant_of(dispatch, log), seen).first->second;
    if (known.registers != seen.registers) known.registers = kUnknown;
    if (known.local_bytes != seen.local_bytes) known.local_bytes = kUnknown;
  });
}

Variants::Variant Variants::variant_of(const protocol::Dispatch& dispatch,
                                       const ProcessLog& log) const {
  Variant variant{{log.text(dispatch.kernel), dispatch.shared_bytes}, dispatch.registers};
  const auto traced = traced_registers_.find(variant.first);
  if (traced == traced_registers_.end()) return variant;
  const auto nearest = traced->second.lower_bound(dispatch.registers);
  if (nearest != traced->second.end() && *nearest <= dispatch.registers + kMostAddedRegisters) {
    variant.second = *nearest;
  }
  return variant;
}

Launch Variants::describe(const protocol::Dispatch& dispatch, const ProcessLog& log) const {
  const Variant variant = variant_of(dispatch, log);
  const auto found = counted_.find(variant);
  const Resources known = found != counted_.end() ? found->second : Resources();
  return {.grid = static_cast<int64_t>(dispatch.blocks * dispatch.threads_per_block),
          .workgroup = dispatch.threads_per_block,
          .lds = dispatch.shared_bytes,
          .scratch = known.local_bytes,
          .vgprs = known.registers != kUnknown ? known.registers : variant.second};
}

}  // namespace ridge::collect::nvidia
