#include "cli/convert.h"

#include <array>

#include "base/error.h"
#include "base/text.h"
#include "cli/destination.h"
#include "cli/progress.h"
#include "collect/workload_writer.h"
#include "import/discovery.h"

namespace ridge {
namespace {

/// This process's place among those that a launcher started.
struct Share {
  size_t index = 0;
  size_t count = 1;
};

/// Not SLURM_NTASKS: a batch script has that too, and would do only a part of the work.
constexpr auto kLauncherVariables = std::to_array<std::pair<const char*, const char*>>({
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"PMI_RANK", "PMI_SIZE"},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
});

Share share_of_this_process() {
  for (const auto& [index_name, count_name] : kLauncherVariables) {
    const int64_t index = to_integer(environment(index_name)).value_or(-1);
    const int64_t count = to_integer(environment(count_name)).value_or(0);
    if (index >= 0 && index < count) {
      return {static_cast<size_t>(index), static_cast<size_t>(count)};
    }
  }
  return {};
}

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
  const Share share = share_of_this_process();
  std::vector<Task> tasks;
  size_t sources = 0;
  for (const Job& job : jobs) {
    for (const Source& source : job.sources) {
      if (sources++ % share.count != share.index) continue;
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
