#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/note.h"
#include "resources/binary.h"

namespace ridge {

// What `ridge resources` found, ready to draw.

enum class Limiter {
  kRegisters,
  /// Registers that the compiler asked for and the code does not use.
  kReservedRegisters,
  kSgprs,
  kLds,
  /// Whole workgroups do not fill the wave slots, or there are too few barriers for them.
  kWorkgroupSize,
};

/// How much of a kernel fits on one CU.
struct Occupancy {
  int64_t workgroup_size = 0;
  /// The kernel does not say how it is launched, so the size is the best one.
  bool size_is_assumed = false;
  int64_t workgroups = 0;
  int64_t waves = 0;
  double waves_per_simd = 0;
  /// Of the CU's wave slots.
  double percent = 0;
  /// Empty if all slots are filled.
  std::vector<Limiter> limiters;
  /// The most that would let one more workgroup fit, where these alone limit.
  std::optional<int64_t> next_registers;
  std::optional<int64_t> next_lds;
};

/// The VGPRs alone, as far as the file tells them from the AGPRs.
struct VgprCount {
  int64_t count = 0;
  /// False if it is only an upper bound.
  bool is_exact = true;
};

struct KernelResources {
  std::string name;
  std::string short_name;
  CompiledKernel compiled;
  /// How many code objects hold it with just these resources.
  size_t copies = 1;
  VgprCount vgprs;
  /// The vector registers, of both kinds, that each work-item takes.
  std::optional<int64_t> allocated_registers;
  std::optional<Occupancy> occupancy;
  /// Why there is none.
  std::string occupancy_missing;
};

struct TargetSummary {
  std::string target;
  size_t kernels = 0;
  size_t spilling = 0;
  size_t with_scratch = 0;
  /// Unset if no kernel has an occupancy.
  std::optional<size_t> under_half_occupancy;
};

struct ResourceReport {
  std::string path;
  int64_t dynamic_lds = 0;
  Notes notes;
  /// Whether code for the selected targets could not be read. A note says which.
  bool is_partial = false;
  std::vector<TargetSummary> targets;
  /// The most in need of attention first.
  std::vector<KernelResources> kernels;
};

enum class ResourceOutcome { kWorse, kMixed, kBetter, kChanged, kAdded, kRemoved };

std::string_view to_string(ResourceOutcome outcome);

struct ResourceChange {
  /// Null for a kernel that was added, and that was removed.
  const KernelResources* before = nullptr;
  const KernelResources* after = nullptr;
  ResourceOutcome outcome = ResourceOutcome::kChanged;

  const KernelResources& latest() const { return after != nullptr ? *after : *before; }
};

/// It refers to the two reports, which must outlive it.
struct ResourceDifference {
  const ResourceReport& before;
  const ResourceReport& after;
  /// In the order of their outcomes.
  std::vector<ResourceChange> changes;
  size_t unchanged = 0;
};

}  // namespace ridge
