#pragma once

#include <vector>

#include "catalog/chip.h"
#include "report/source.h"

namespace ridge::analysis {

/// Gives for each instruction the line that its author would look for, or null if it has none. That
/// is the innermost one outside the vendor's headers and outside wrappers of single instructions.
std::vector<const SourceLine*> own_lines(const std::vector<ListedInstruction>& instructions,
                                         const Chip& chip);

}  // namespace ridge::analysis
