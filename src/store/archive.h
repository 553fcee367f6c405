#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/io/file.h"
#include "import/discovery.h"
#include "model/recording.h"

namespace ridge::store {

/// An archive holds a workload's files in memory, on their way to or from a database.
struct WorkloadArchive {
  struct Entry {
    /// Relative to the workload's folder.
    std::string path;
    std::string content;
  };

  /// In the order of their paths' bytes.
  std::vector<Entry> entries;

  /// Packs one workload of the job, whose recordings are `ranks`, always in Ridge's format.
  static WorkloadArchive of(const import::Job& job, const std::vector<Recording>& ranks);

  /// The digest is equal for the same recording, wherever it lay.
  std::string digest() const;
  void write(const fs::path& folder) const;
};

/// Returns 16 hexadecimal digits that stand for `text`. They reveal accidents, not forgeries.
std::string fingerprint(std::string_view text);

/// Returns whether a relative path names something visible below its folder. What a server sends is
/// checked with this before it becomes a path.
bool stays_below(std::string_view path);

/// A rank may hold several runs, and a folder of Ridge's format only one. Leading zeros give each
/// run a folder that reads as that rank: "rank_3", "rank_03", "rank_003".
std::string rank_folder_of_run(std::string rank_folder, size_t run);

/// Returns the folders in this one that an archive of several ranks has unpacked to.
std::vector<fs::path> exported_ranks(const fs::path& folder);

}  // namespace ridge::store
