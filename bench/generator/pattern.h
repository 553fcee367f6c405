#pragma once

#include <string>
#include <vector>

#include "base/io/file.h"
#include "model/device.h"
#include "model/launch.h"

namespace ridge::bench {

/// One dispatch, of which all those of a data set are variations.
struct Pattern {
  struct Counter {
    std::string name;
    double value = 0;
  };

  Device device;
  Launch launch;
  /// In nanoseconds.
  double duration = 0;
  std::vector<Counter> counters;
};

/// An MI210 with every counter that its formulas read. The values have the lengths of real ones,
/// but no meaning.
Pattern pattern_from_catalog();

/// The first dispatch of a real workload.
Pattern pattern_from_workload(const fs::path& path);

}  // namespace ridge::bench
