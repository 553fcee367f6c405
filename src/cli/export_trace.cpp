#include "cli/export_trace.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "analysis/analysis.h"
#include "analysis/job_analysis.h"
#include "base/error.h"
#include "cli/destination.h"
#include "cli/progress.h"
#include "output/perfetto/timeline_perfetto.h"

namespace ridge {
namespace {

Query query_of(const QueryFlags& flags, const std::vector<std::string>& blocks) {
  Query query = flags.query();
  if (flags.anonymous()) throw UsageError("a Perfetto trace cannot be anonymized");
  query.blocks = blocks.empty() ? std::vector<std::string>{"2"} : blocks;
  query.with_verdict = true;
  return query;
}

bool has_times(const Recording& recording) {
  return std::ranges::any_of(recording.dispatches, [](const Dispatch& dispatch) {
    return dispatch.start != kUnknown && !std::isnan(dispatch.duration);
  });
}

Recording read_only_timeline(const std::vector<Job>& jobs, const QueryFlags& flags) {
  const Job& job = jobs.front();
  // Ranks may come from machines whose clocks have nothing in common.
  if (jobs.size() > 1 || job.sources.size() > 1) {
    throw UsageError("a Perfetto trace is of one workload and rank; name one, as in -p {}",
                     job.sources.front().folder.native());
  }
  Progress progress;
  const auto show = [&](double done) {
    if (!flags.quiet()) progress.show(job.name, done);
  };
  std::vector<Recording> recordings = job.sources.front().read({.show_progress = show});
  const bool is_traced = std::ranges::any_of(
      recordings, [](const Recording& one) { return one.timeline.has_value(); });
  std::erase_if(recordings,
                [&](const Recording& one) { return is_traced ? !one.timeline : !has_times(one); });
  if (recordings.empty()) {
    throw InputError("{} has no times to draw; record a timeline with ridge trace",
                     job.path.native());
  }
  if (recordings.size() > 1) {
    throw UsageError("{} holds {} traces; name the file of one with -p", job.path.native(),
                     recordings.size());
  }
  return std::move(recordings.front());
}

}  // namespace

void export_trace(const std::vector<Job>& jobs, const QueryFlags& flags,
                  const std::vector<std::string>& blocks, const fs::path& path) {
  if (path.empty() && isatty(STDOUT_FILENO) != 0) {
    throw UsageError("a Perfetto trace is not text; add --output-name NAME");
  }
  Query query = query_of(flags, blocks);
  const Catalog catalog = flags.catalog();
  write_to(path, {&jobs.front().path, 1}, [&](File& out) {
    const Recording recording = read_only_timeline(jobs, flags);
    if (blocks.empty() && recording.hand_picked_counters) {
      query.blocks.emplace_back(kCountersBlockAlias);
    }
    if (!recording.timeline) {
      warn("this run was not traced, so the gaps between its kernels are the profiler's");
    }
    WorkloadReport report = analyze(recording, query, catalog);
    if (!report.kernels.empty() && !report.kernels.front().group.empty()) {
      throw UsageError("a Perfetto trace has each kernel's metrics whole; leave out --group-by");
    }
    report.name = workload_name(jobs.front(), recording);
    warn_of(report.notes);
    const CheckedDevice device = check_device(recording.device, catalog, query);
    write_perfetto(recording, RegisterCheck(device, query).add(recording.shapes), report, out);
  });
}

}  // namespace ridge
