#include "import/counter_file.h"

#include <algorithm>

#include "import/dispatch_columns.h"
#include "import/long_table.h"
#include "import/wide_table.h"

namespace ridge {

std::vector<Run> read_counter_file(const fs::path& path, const ReadContext& context) {
  CsvReader reader = DispatchColumns::open(path);
  std::vector<Run> runs;
  if (is_long_table(reader)) {
    runs = read_long_table(reader, context);
  } else {
    runs.push_back(read_wide_table(reader, context));
  }
  const Run& first = runs.front();
  if (std::ranges::all_of(first.tables, [](const SampleTable& t) { return t.samples.empty(); })) {
    throw InputError("{} has a header but no dispatches{}", path.native(),
                     first.notes.empty() ? "" : ". " + first.notes.front().message);
  }
  return runs;
}

uint64_t total_size(const std::vector<fs::path>& files) {
  uint64_t total = 0;
  for (const fs::path& file : files) {
    std::error_code error;  // Opening the file will say what is wrong with it.
    const uint64_t size = fs::file_size(file, error);
    total += error ? 0 : size;
  }
  return total;
}

}  // namespace ridge
