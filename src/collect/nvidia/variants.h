#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "collect/nvidia/process_log.h"
#include "model/launch.h"

namespace ridge::collect::nvidia {

/// Variants gives the traced and the counted dispatches of a compiled kernel the same resources.
/// Several compiled kernels may share a name, and only their resources tell them apart.
class Variants {
 public:
  /// `executions` must outlive this object.
  explicit Variants(std::span<const std::vector<ProcessLog>> executions);

  Launch describe(const protocol::Dispatch& dispatch, const ProcessLog& log) const;

 private:
  /// A Family is a name and bytes of shared memory.
  using Family = std::pair<std::string_view, uint32_t>;
  /// A Variant is a family with a number of registers.
  using Variant = std::pair<Family, uint32_t>;

  /// Each is kUnknown where counted dispatches differ.
  struct Resources {
    int64_t registers = kUnknown;
    int64_t local_bytes = kUnknown;
  };

  Variant variant_of(const protocol::Dispatch& dispatch, const ProcessLog& log) const;

  std::map<Family, std::set<uint32_t>> traced_registers_;
  /// Counted dispatches show the resources without the tracer's registers, and with local memory.
  std::map<Variant, Resources> counted_;
};

}  // namespace ridge::collect::nvidia
