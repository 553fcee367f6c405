#pragma once

// A job is the recordings of all ranks of one program. These functions read and analyse one.

#include <functional>
#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "import/discovery.h"
#include "query/query.h"
#include "report/report.h"

namespace ridge::analysis {

using ChooseCounters = std::function<import::CounterFilter(const Device&)>;
/// `is_last` is false while more ranks of the same workload follow.
using UseRecording = std::function<void(Recording&& recording, bool is_last)>;

/// This forgets the ranks that were used so far.
using StartOver = std::function<void()>;

/// Reads a job one rank at a time. If some ranks cannot be read, it starts over without them, and
/// the first recording has a note that names them.
void read_job(const import::Job& job, const ChooseCounters& choose_counters,
              const import::ShowJobProgress& show_progress, const UseRecording& use,
              const StartOver& start_over);

std::string workload_name(const import::Job& job, const Recording& last);

/// Reads and analyses a job, one rank at a time and only the counters that the query needs. Gives
/// one report, unless the job is raw files of unrelated runs. Those that the query does not fit are
/// left out with a note, if it fits any.
std::vector<WorkloadReport> analyze_job(const import::Job& job, const Query& query,
                                        const Overrides& overrides, const Catalog& catalog,
                                        const import::ShowJobProgress& show_progress = {});

}  // namespace ridge::analysis
