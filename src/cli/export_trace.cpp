#include "cli/export_trace.h"

#include <unistd.h>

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
  std::erase_if(recordings, [](const Recording& recording) { return !recording.timeline; });
  if (recordings.empty()) {
    throw InputError("{} has no timeline; record one with ridge trace", job.path.native());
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
  const Query query = query_of(flags, blocks);
  const Catalog catalog = flags.catalog();
  write_to(path, {&jobs.front().path, 1}, [&](File& out) {
    const Recording recording = read_only_timeline(jobs, flags);
    WorkloadReport report = analyze(recording, query, catalog);
    if (!report.kernels.empty() && !report.kernels.front().group.empty()) {
      throw UsageError("a Perfetto trace has each kernel's metrics whole; leave out --group-by");
    }
    report.name = workload_name(jobs.front(), recording);
    for (const Note& note : report.notes) warn(note.message);
    write_perfetto(recording, report, out);
  });
}

}  // namespace ridge
