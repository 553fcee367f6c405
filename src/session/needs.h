#pragma once

#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "formula/expression.h"

namespace ridge::session {

// These give the formulas that an analysis will evaluate, so that a profile can collect just their
// counters. `blocks` are as in a MetricChoice, and none stands for every block.

std::vector<Expression> verdict_formulas(const Catalog& catalog, const Chip& chip);

std::vector<Expression> block_formulas(const Chip& chip, const std::vector<std::string>& blocks);

bool names_block(const Chip& chip, const std::vector<std::string>& blocks, BlockRole role);

}  // namespace ridge::session
