#pragma once

#include <string>
#include <vector>

#include "import/rocprofv3/raw_file.h"

namespace ridge::import {

/// This holds what rocprofv3 wrote under one prefix. group_runs sorts many into recordings.
struct PrefixContent {
  std::string prefix;
  /// The pass folder that holds it, or empty.
  fs::path pass;
  RawFile content;
};

/// Runs that belong to one recording.
struct RunGroup {
  std::vector<std::string> prefixes;
  std::vector<Run> runs;
  Agents agents;
};

/// Decides which outputs are processes of one run, and which runs are of one program.
std::vector<RunGroup> group_runs(std::vector<PrefixContent> outputs);

}  // namespace ridge::import
