#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/analysis.h"
#include "analysis/job_analysis.h"
#include "base/error.h"
#include "session/session.h"

namespace ridge::session {
namespace {

bool has_times(const Recording& recording) {
  return std::ranges::any_of(recording.dispatches, [](const Dispatch& dispatch) {
    return dispatch.start != kUnknown && !std::isnan(dispatch.duration);
  });
}

Recording read_sole_timeline(const import::Job& job, const import::ShowJobProgress& show_progress) {
  import::ReadOptions options;
  if (show_progress) options.show_progress = std::bind_front(show_progress, job.name);
  std::vector<Recording> recordings = job.sources.front().read(options);
  const bool is_traced = std::ranges::any_of(
      recordings, [](const Recording& one) { return one.timeline.has_value(); });
  std::erase_if(recordings,
                [&](const Recording& one) { return is_traced ? !one.timeline : !has_times(one); });
  if (recordings.empty()) {
    throw InputError("{} has no times to draw; record a timeline with ridge trace",
                     job.path.native());
  }
  if (recordings.size() > 1) {
    throw UsageError("{} holds {} traces; name the file of one", job.path.native(),
                     recordings.size());
  }
  return std::move(recordings.front());
}

}  // namespace

Trace Session::trace(Query query) const {
  const import::Job& job = workloads_.front().job;
  if (options_.anonymous) throw UsageError("a Perfetto trace cannot be anonymized");
  // Ranks may come from machines whose clocks have nothing in common.
  if (size() > 1 || job.sources.size() > 1) {
    throw UsageError("a Perfetto trace is of one workload and rank; name one, such as {}",
                     job.sources.front().folder.native());
  }
  if (query.selection.group_by != Grouping()) {
    throw UsageError("a Perfetto trace has each kernel's metrics whole, and so takes no grouping");
  }
  Trace trace{read_sole_timeline(job, begin_progress())};
  const Recording& recording = trace.recording;
  const Overrides& overrides = options_.overrides;
  const analysis::CheckedDevice device =
      analysis::check_device(recording.device, catalog(), overrides);
  if (std::vector<std::string>& blocks = query.metrics.blocks; blocks.empty()) {
    if (device.chip.reads_counters()) blocks = {"sol"};
    if (recording.hand_picked_counters) blocks.emplace_back(analysis::kCountersBlockAlias);
  }
  query.details.verdicts = true;
  trace.report =
      analysis::Analysis(recording.device, query, overrides, catalog()).finish(recording);
  trace.report.name = analysis::workload_name(job, recording);
  trace.launches = analysis::RegisterCheck(device, overrides).add(recording.shapes);
  return trace;
}

}  // namespace ridge::session
