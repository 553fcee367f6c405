#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/io/file.h"
#include "import/discovery.h"
#include "model/recording.h"

namespace ridge::store {

/// A workload's files, in memory.
struct WorkloadArchive {
  struct Entry {
    /// Relative to the workload's folder.
    std::string path;
    std::string content;
  };

  /// In the order of their paths' bytes.
  std::vector<Entry> entries;

  /// In Ridge's format, whatever layout was read. `ranks` are those of one workload of the job.
  static WorkloadArchive of(const import::Job& job, const std::vector<Recording>& ranks);

  /// Equal for the same recording, wherever it lay.
  std::string digest() const;
  void write(const fs::path& folder) const;
};

/// 16 hexadecimal digits that stand for `text`. Tells accidents apart, not forgeries.
std::string fingerprint(std::string_view text);

/// Whether a relative path names something visible below its folder. What a server sends is
/// checked with this before it becomes a path.
bool stays_below(std::string_view path);

/// A rank may hold several runs, and a folder of Ridge's format only one. Leading zeros give each
/// run a folder that reads as that rank: "rank_3", "rank_03", "rank_003".
std::string rank_folder_of_run(std::string rank_folder, size_t run);

/// The folders in this one that an archive of several ranks has unpacked to.
std::vector<fs::path> exported_ranks(const fs::path& folder);

}  // namespace ridge::store
