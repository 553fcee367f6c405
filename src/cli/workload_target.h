#pragma once

#include <optional>
#include <string>

#include "base/file.h"
#include "model/recording.h"

namespace ridge {

/// Where the user wants a workload.
struct TargetChoice {
  std::string name;
  /// With placeholders. Empty for workloads/NAME/MODEL.
  std::string folder;
  bool overwrite = false;
  bool resume = false;

  /// Throws a UsageError unless it names a folder.
  void check() const;
  fs::path folder_for(const Device& device) const;
};

/// The folder of a profile, through all its runs. An earlier workload there is replaced only by a
/// finished one; until then the results wait in a folder beside it.
class WorkloadTarget {
 public:
  /// Throws a UsageError if the folder may not be written.
  WorkloadTarget(const TargetChoice& choice, const Device& device);

  /// What --resume goes on from. Throws if that is another program's or another GPU's.
  std::optional<Recording> earlier_result(const Device& device) const;

  /// Returns the folder written.
  const fs::path& write(const Recording& recording, bool finished);
  /// Empty until something is written.
  const fs::path& written() const { return written_; }

 private:
  fs::path folder_;
  /// Holds an unfinished profile: `folder_`, unless that holds another workload.
  fs::path draft_;
  bool resumes_ = false;
  /// `draft_` holds what an earlier profile left.
  bool replaces_draft_ = false;
  fs::path written_;
};

}  // namespace ridge
