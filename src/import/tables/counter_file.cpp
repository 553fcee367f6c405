#include "import/tables/counter_file.h"

#include <algorithm>

#include "import/tables/dispatch_columns.h"
#include "import/tables/last_count.h"

namespace ridge::import {
namespace {

std::vector<Run> read_table(CsvReader& reader, const ReadContext& context) {
  if (is_long_table(reader)) return read_long_table(reader, context);
  std::vector<Run> runs;
  runs.push_back(read_wide_table(reader, context));
  return runs;
}

std::optional<Note> check_last_count(const LastCount& last, const fs::path& path,
                                     const ReadContext& context, std::vector<Run>& runs) {
  if (context.keeps(last.counter)) return last.leave_out_if_doubtful(runs);
  if (!fs::is_regular_file(path)) return std::nullopt;
  // The count is not needed, but it alone tells whether rows may have been lost after it.
  CsvReader reader = DispatchColumns::open(path);
  const auto is_wanted = [&](std::string_view name) { return name == last.counter; };
  std::vector<Run> again = read_table(reader, {is_wanted, context.monitor});
  return last.leave_out_if_doubtful(again);
}

}  // namespace

std::vector<Run> read_counter_file(const fs::path& path, const ReadContext& context) {
  CsvReader reader = DispatchColumns::open(path);
  std::vector<Run> runs = read_table(reader, context);
  Run& first = runs.front();
  if (std::ranges::all_of(first.tables, [](const SampleTable& t) { return t.samples.empty(); })) {
    throw InputError("{} has a header but no dispatches{}", path.native(),
                     first.notes.empty() ? "" : ". " + first.notes.front().message);
  }
  if (const auto last = LastCount::of(reader)) {
    if (auto note = check_last_count(*last, path, context, runs)) first.notes.push_back(*note);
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

}  // namespace ridge::import
