#pragma once

#include <vector>

#include "base/file.h"
#include "import/read_options.h"
#include "model/recording.h"

namespace ridge {

/// Whether a file of this name is one in which rocprofv3 may have left counters.
bool is_rocprofv3_file(const fs::path& file);

/// Whether this is one of the folders in which one call of rocprofv3 puts each pass: "pmc_2".
bool is_pass_folder(const fs::path& folder);

/// Reads the raw counter files of one folder, and of the pass folders in it. Files with different
/// prefixes are separate runs, perhaps of different programs: they make one recording only if they
/// launched the same kernels in the same order and share no counter.
std::vector<Recording> read_rocprofv3(const std::vector<fs::path>& files,
                                      const ReadOptions& options);

}  // namespace ridge
