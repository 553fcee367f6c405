#include "cli/job_rank.h"

#include <array>
#include <utility>

#include "base/text.h"

namespace ridge::cli {

std::optional<JobRank> find_job_rank() {
  // Not SLURM_NTASKS: a batch script has that too, though it runs only once.
  constexpr auto kLauncherVariables = std::to_array<std::pair<const char*, const char*>>({
      {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
      {"PMI_RANK", "PMI_SIZE"},
      {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
      {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
  });
  for (const auto& [rank_name, ranks_name] : kLauncherVariables) {
    const JobRank job{to_integer(environment(rank_name)).value_or(-1),
                      to_integer(environment(ranks_name)).value_or(0)};
    if (job.rank < 0 || job.rank >= job.ranks) continue;
    return job.ranks > 1 ? std::optional(job) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace ridge::cli
