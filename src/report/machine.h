#pragma once

// These values describe the machine that Ridge runs on, for `ridge doctor` and --specs.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "collect/checks.h"
#include "model/note.h"
#include "report/report.h"

namespace ridge::inline report {

struct GpuReport {
  /// This is the number that a program knows it by, if a program will see it.
  std::optional<size_t> number;
  /// AMD's tools, and so workloads, know the GPU by this number.
  std::optional<int64_t> node;
  /// This describes the GPU as analysis will take it, after any repairs.
  DeviceReport device;
  Notes notes;

  const auto& specs() const { return device.fields; }
};
RIDGE_DESCRIBE(GpuReport, (number, "device"), node, (device, kInline), specs, notes);

/// A MachineReport lists the machine's GPUs.
struct MachineReport {
  /// This is "amd", "nvidia" or empty.
  std::string vendor;
  /// Those that a program will see come first, in its order.
  std::vector<GpuReport> gpus;
};
RIDGE_DESCRIBE(MachineReport, (vendor, kOrNull), gpus);

RIDGE_DESCRIBE(collect::Check, name, outcome, finding, (remedy, kOrNull));

/// A DoctorReport holds what `ridge doctor` found.
struct DoctorReport {
  static constexpr int kSchema = kJsonSchema;

  std::vector<collect::Check> checks;
  MachineReport machine;

  bool passed() const { return collect::count_failures(checks) == 0; }
};
RIDGE_DESCRIBE(DoctorReport, (kSchema, "schema"), passed, checks, (machine, kInline));

}  // namespace ridge::inline report
