#pragma once

#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "formula/expression.h"

namespace ridge {

// The formulas that an analysis will evaluate, so that a profile can collect just their counters.

/// For the first screen.
std::vector<Expression> verdict_formulas(const Catalog& catalog, const Chip& chip);

/// For these selectors of -b, or with none for every block.
std::vector<Expression> block_formulas(const Chip& chip, const std::vector<std::string>& blocks);

}  // namespace ridge
