// Folders of tables: every layout of rocprof-compute, rocprofv3's CSV files, and Ridge's own.

#include "harness.h"

void ridge::fuzz(std::string_view input) { analyze_path(as_folder(input), input); }
