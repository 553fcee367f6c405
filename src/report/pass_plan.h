#pragma once

#include <string>
#include <vector>

#include "report/description/describe.h"

namespace ridge::inline report {

/// A PassPlan lists the counters that `ridge profile` would collect in each pass.
struct PassPlan {
  static constexpr int kSchema = kJsonSchema;

  std::string arch;
  std::vector<std::vector<std::string>> passes;
  /// This lists, for each pass, the counters that it reads channel by channel.
  std::vector<std::vector<std::string>> per_channel;
};
RIDGE_DESCRIBE(PassPlan, (kSchema, "schema"), arch, passes, per_channel);

}  // namespace ridge::inline report
