#pragma once

#include <string_view>
#include <vector>

#include "import/discovery.h"

namespace ridge::import {

/// This gathers the ranks of a parallel job. Sources below `root` are one job if they differ only
/// in a rank folder, their own or the one above. So are tables of rocprof v1 that differ only in a
/// rank; each such source is given the name of a folder, for writing the job out.
std::vector<Job> group_ranks(const fs::path& root, std::vector<Source> sources);

/// Notes in the job's first source which ranks have no source.
void note_missing_ranks(Job& job, std::string_view cause = "");

}  // namespace ridge::import
