#include "import/counter_file.h"

#include <algorithm>
#include <fstream>

#include "base/compression.h"
#include "import/dispatch_columns.h"
#include "import/long_table.h"
#include "import/wide_table.h"

namespace ridge {
namespace {

/// A plain file that was cut within its last cell still has whole rows. Only this gives it away.
bool may_end_within_a_count(const fs::path& path, const CsvReader& reader) {
  if (uncompressed_name(path) != path.filename() || !fs::is_regular_file(path) ||
      DispatchColumns::is_bookkeeping(reader.header().back())) {
    return false;
  }
  const int last = std::ifstream(path).seekg(-1, std::ios::end).get();
  return last >= '0' && last <= '9';
}

}  // namespace

std::vector<Run> read_counter_file(const fs::path& path, const ReadContext& context) {
  CsvReader reader = DispatchColumns::open(path);
  std::vector<Run> runs;
  if (is_long_table(reader)) {
    runs = read_long_table(reader, context);
  } else {
    runs.push_back(read_wide_table(reader, context));
  }
  Run& first = runs.front();
  if (std::ranges::all_of(first.tables, [](const SampleTable& t) { return t.samples.empty(); })) {
    throw InputError("{} has a header but no dispatches{}", path.native(),
                     first.notes.empty() ? "" : ". " + first.notes.front().message);
  }
  if (may_end_within_a_count(path, reader)) {
    first.notes.push_back(
        {"last_line_open",
         fmt::format("{} ends without a line break. If it was cut short, its last "
                     "count may have lost digits.",
                     reader.name())});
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
