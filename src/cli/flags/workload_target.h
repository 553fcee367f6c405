#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/io/file.h"
#include "cli/job_rank.h"
#include "collect/workload_folder.h"
#include "model/recording.h"

namespace ridge::cli {

/// Where the user wants a workload.
struct TargetChoice {
  std::string name;
  /// With placeholders. Empty for workloads/NAME/MODEL.
  std::string folder;
  bool overwrite = false;
  bool resume = false;

  /// Throws a UsageError unless it names a folder.
  void check() const;
  fs::path folder_for(const Device& device, std::optional<JobRank> job = find_job_rank()) const;
};

/// The folder of a profile, through all its runs. A whole workload there is replaced only by
/// another whole one; anything less goes to a folder beside it.
class WorkloadTarget {
 public:
  /// Throws a UsageError if the folder may not be written.
  WorkloadTarget(const TargetChoice& choice, const Device& device);

  /// What --resume goes on from. Throws if that is another program's or another GPU's.
  std::optional<Recording> earlier_result(const Device& device) const;

  void write(const Recording& recording);
  /// Empty until something is written.
  const fs::path& written() const { return written_; }
  /// The folder of an earlier workload that what was written has not replaced; else empty.
  fs::path spared() const;

 private:
  const collect::WorkloadFolder& draft() const { return aside_ ? *aside_ : folder_; }
  std::vector<fs::path> surplus_ranks(const Device& device) const;
  void announce_launch(const Device& device) const;
  void remove_rest_of_earlier_job(const Device& device) const;

  TargetChoice choice_;
  std::optional<JobRank> job_ = find_job_rank();
  int64_t began_ns_;
  collect::WorkloadFolder folder_;
  /// Takes a profile that is not whole, if `folder_` holds another workload.
  std::optional<collect::WorkloadFolder> aside_;
  /// The folder of all ranks, if this is one of several that lie side by side.
  fs::path job_folder_;
  bool resumes_ = false;
  fs::path written_;
};

}  // namespace ridge::cli
