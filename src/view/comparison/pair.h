#pragma once

#include <string>

#include "report/comparison.h"
#include "view/document.h"
#include "view/format.h"

namespace ridge::view {

/// This view shows one kernel before and after: its outcome, its limits, the metrics that moved,
/// and any tables that were asked for.
Document pair_details(const Comparison& comparison, const KernelPair& pair,
                      const NumberFormat& numbers);

/// Stands in for those details where a kernel has no counterpart.
Section unpaired_notice();

Status outcome_status(Outcome outcome);

/// Near 1, where outcomes are decided, a ratio has a fourth digit.
std::string ratio_text(double ratio);

/// Notes that the runs share are told once.
Notes notes_of_both(const Notes& before, const Notes& after);

}  // namespace ridge::view
