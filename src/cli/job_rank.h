#pragma once

#include <cstdint>
#include <optional>

namespace ridge::cli {

/// A JobRank is the place of one process among those that mpirun or srun started together.
struct JobRank {
  int64_t rank = 0;
  int64_t ranks = 1;
};

/// Gives this process's place, if mpirun or srun started it as one of several.
std::optional<JobRank> find_job_rank();

}  // namespace ridge::cli
