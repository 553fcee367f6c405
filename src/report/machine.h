#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "model/note.h"
#include "report/report.h"

namespace ridge {

struct GpuReport {
  /// The number that a program knows it by, if a program will see it.
  std::optional<size_t> number;
  /// The number that AMD's tools, and so workloads, know it by.
  std::optional<int64_t> node;
  /// As analysis will take it.
  DeviceReport device;
  Notes notes;
};

/// The GPUs of the machine that Ridge runs on.
struct MachineReport {
  /// "amd", "nvidia" or empty.
  std::string vendor;
  /// Those that a program will see come first, in its order.
  std::vector<GpuReport> gpus;
};

}  // namespace ridge
