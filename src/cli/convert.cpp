#include "cli/convert.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/destination.h"
#include "cli/job_rank.h"
#include "cli/progress.h"
#include "collect/workload_writer.h"
#include "import/discovery.h"
#include "store/archive.h"

namespace ridge {
namespace {

struct Task {
  const Job* job;
  const Source* source;
  fs::path target;

  /// Runs that add up in one job must still do so afterwards. Others become workloads of their own.
  fs::path folder_of(size_t run, const std::string& label) const {
    if (job->sources.size() == 1) return label.empty() ? target : target / label;
    const auto beside = [&](const fs::path& rank) {
      return rank.parent_path() / rank_folder_of_run(rank.filename(), run);
    };
    const bool is_rank_folder = source->folder.parent_path() == job->path;
    return is_rank_folder ? beside(target) : beside(target.parent_path()) / target.filename();
  }
};

}  // namespace

void convert_workloads(const fs::path& input, const fs::path& output, bool overwrite, bool quiet) {
  const fs::path root = locate_input(input);
  if (lies_in(output, root) || lies_in(root, output)) {
    throw UsageError("{} and the input {} must not hold one another: input is only read",
                     output.native(), root.native());
  }
  const std::vector<Job> jobs = find_jobs(root);
  const JobRank share = find_job_rank().value_or(JobRank());
  std::vector<Task> tasks;
  int64_t sources = 0;
  for (const Job& job : jobs) {
    for (const Source& source : job.sources) {
      if (sources++ % share.ranks != share.rank) continue;
      const fs::path below = fs::is_directory(root) ? source.folder.lexically_relative(root) : ".";
      tasks.push_back({&job, &source, below == "." ? output : output / below});
      if (source.layout != Source::Layout::kRocprofv3) {
        check_workload_target(tasks.back().target, overwrite);
      }
    }
  }

  for (const Task& task : tasks) {
    std::vector<Recording> recordings;
    {
      Progress progress;
      const auto show = [&](double done) {
        if (!quiet) progress.show(task.source->folder.native(), done);
      };
      recordings = task.source->read({.show_progress = show});
    }
    if (recordings.empty() && jobs.size() == 1) {
      throw InputError("{} holds no dispatches", root.native());
    }
    for (size_t run = 0; run < recordings.size(); ++run) {
      const fs::path folder = task.folder_of(run, recordings[run].label);
      write_workload(recordings[run], folder, overwrite);
      print(printable(folder.native()) + '\n');
    }
  }
}

}  // namespace ridge
