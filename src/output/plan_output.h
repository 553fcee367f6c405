#pragma once

#include <span>
#include <string>
#include <vector>

#include "catalog/chip.h"
#include "output/text/page.h"
#include "report/pass_plan.h"

namespace ridge::output {

// These functions give what `profile` prints when it runs no program. A counter that ends in "[]"
// is read by channel.

std::string plan_text(const Chip& chip, std::span<const std::vector<std::string>> passes,
                      const Terminal& terminal);
PassPlan report_plan(const Chip& chip, std::span<const std::vector<std::string>> passes);

/// Lists the first measured roofs of a device.
std::string roofs_text(const Device& device, const Terminal& terminal);

}  // namespace ridge::output
