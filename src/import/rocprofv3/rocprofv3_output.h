// This class finds the files that rocprofv3 wrote for one process, and reads the best of them.
#pragma once

#include <string>
#include <vector>

#include "base/io/file.h"
#include "import/read_options.h"
#include "import/rocprofv3/raw_file.h"

namespace ridge::import {

/// Returns whether rocprofv3 may have left counters, a trace or PC samples in a file of this name.
bool is_rocprofv3_file(const fs::path& file);

/// The files that rocprofv3 wrote under one prefix, so for one process, in any of its formats.
class ProcessOutput {
 public:
  /// Sorts files by folder and prefix, in natural order.
  static std::vector<ProcessOutput> group(const std::vector<fs::path>& files);
  /// Takes a file that the user names, whatever its name. A table brings the others of its prefix.
  static ProcessOutput around(const fs::path& file);

  const fs::path& folder() const { return folder_; }
  /// Returns "decode" for "decode_counter_collection.csv".
  const std::string& prefix() const { return prefix_; }
  /// Returns the files that will be read, as far as their names tell.
  std::vector<fs::path> likely_files() const;

  /// Reads counters and trace, each from the best format that has it. If both are of one execution,
  /// the trace only completes the counters' run. A trace without dispatches is dropped.
  RawFile read(const ReadContext& context) const;

 private:
  void add(const fs::path& file);
  /// Of tables from two runs, gives only those of the run that the user named.
  RawFile read_tables(bool with_trace, const ReadContext& context) const;

  fs::path folder_;
  std::string prefix_;
  fs::path named_;

  fs::path database_;
  fs::path json_;
  fs::path counter_table_;
  std::vector<fs::path> trace_tables_;
  fs::path perfetto_;
};

}  // namespace ridge::import
