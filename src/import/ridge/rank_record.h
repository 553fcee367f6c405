#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "import/discovery.h"

namespace ridge::import {

inline constexpr std::string_view kRankRecordFile = "ridge_rank.csv";

/// This record ties a rank's workload to its launch: one start of the whole job, as by mpirun. The
/// ranks write without knowing of each other, and launchers have no id in common.
struct RankRecord {
  /// The launch had so many ranks. It is 0 if that is unknown.
  int64_t ranks = 0;
  /// When the rank's profile began and was written, in nanoseconds since 1970.
  int64_t began_ns = 0;
  int64_t written_ns = 0;
  /// How many later launches have set out to replace the workload.
  int64_t later_launches = 0;

  /// Returns zeros for a workload without a record. Throws an InputError if the file is damaged.
  static RankRecord read(const fs::path& workload);
  std::string to_csv() const;
};

/// Takes out of a job the workloads that its latest launch failed to replace, and notes each rank
/// of that launch that is missing.
void keep_latest_launch(Job& job);

}  // namespace ridge::import
