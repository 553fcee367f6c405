#pragma once

#include "analysis/comparison/work.h"
#include "report/comparison.h"

namespace ridge::analysis {

/// Says in a pair's notes how its launches and their work differ. Its time must be set.
void note_work(const WorkChange& work, const Comparison& comparison, KernelPair& pair);

/// What a reader must know before reading any time: which kernels did other work, or are gone.
Notes notes_on_work(const Comparison& comparison);

}  // namespace ridge::analysis
