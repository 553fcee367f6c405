#include "cli/convert.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/destination.h"
#include "cli/job_rank.h"
#include "cli/progress.h"
#include "collect/workload_writer.h"
#include "import/discovery.h"

namespace ridge {
namespace {

struct Task {
  const Source* source;
  fs::path target;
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
      tasks.push_back({&source, below == "." ? output : output / below});
      if (source.layout != Source::Layout::kRocprofv3) {
        check_workload_target(tasks.back().target, overwrite);
      }
    }
  }

  for (const auto& [source, target] : tasks) {
    std::vector<Recording> recordings;
    {
      Progress progress;
      const auto show = [&, &folder = source->folder](double done) {
        if (!quiet) progress.show(folder.native(), done);
      };
      recordings = source->read({.show_progress = show});
    }
    if (recordings.empty() && jobs.size() == 1) {
      throw InputError("{} holds no dispatches", root.native());
    }
    for (const Recording& recording : recordings) {
      const fs::path folder = recording.label.empty() ? target : target / recording.label;
      write_workload(recording, folder, overwrite);
      print(printable(folder.native()) + '\n');
    }
  }
}

}  // namespace ridge
