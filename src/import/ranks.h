#pragma once

#include <string_view>
#include <vector>

#include "import/discovery.h"

namespace ridge::import {

/// Sources below `root` that differ only in a rank folder, their own or the one above, are one job.
/// So are tables of rocprof v1 that differ only in a rank; each such source is given the name of a
/// folder, for those who write the job out, though it has none.
std::vector<Job> group_ranks(const fs::path& root, std::vector<Source> sources);

/// Has the job's first source tell of the ranks that have none.
void note_missing_ranks(Job& job, std::string_view cause = "");

}  // namespace ridge::import
