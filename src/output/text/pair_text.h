#pragma once

#include <string>

#include "output/text/comparison_tables.h"
#include "output/text/page.h"
#include "report/comparison.h"

namespace ridge {

Style outcome_style(Outcome outcome);

/// Near 1, where outcomes are decided, it has a fourth digit.
std::string ratio_text(double ratio);

/// Notes that the runs share are told once.
Notes notes_of_both(const Notes& before, const Notes& after);

/// One kernel before and after: its outcome, its limits and the metrics that moved.
void draw_pair(Page& page, const Comparison& comparison, const KernelPair& pair,
               const SideBySide& tables);

}  // namespace ridge
