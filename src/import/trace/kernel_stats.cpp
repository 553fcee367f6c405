#include "import/trace/kernel_stats.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/error.h"
#include "import/csv/column.h"

namespace ridge::import {

void check_against_kernel_stats(Run& trace, const fs::path& stats) try {
  CsvReader reader(stats, {"Calls"});
  const CsvColumn calls(reader, {"Calls"});
  const CsvColumn shortest(reader, {"MinNs"});
  const CsvColumn longest(reader, {"MaxNs"});
  size_t dispatches = 0;
  std::set<double> extremes;
  const auto parse = [&](const CsvReader::Block& row) {
    return std::array{calls.count(row), shortest.count(row), longest.count(row)};
  };
  reader.read_rows(parse, [&](const auto& rows) {
    for (const auto& [count, least, most] : rows) {
      dispatches += static_cast<size_t>(std::max<int64_t>(count, 0));
      extremes.insert({static_cast<double>(least), static_cast<double>(most)});
    }
  });
  const std::vector<Sample>& samples = trace.tables.front().samples;
  // An earlier run may have left its summary, whose times would not recur to the nanosecond.
  const bool is_of_trace = std::ranges::any_of(samples, [&](const Sample& sample) {
    return sample.dispatch.duration > 0 && extremes.contains(sample.dispatch.duration);
  });
  if (!is_of_trace || dispatches <= samples.size() ||
      has_note(trace.notes, NoteCode::file_cut_short)) {
    return;
  }
  trace.notes.push_back(
      {NoteCode::file_cut_short,
       fmt::format("{} is cut short. It has {} of the {} dispatches that {} counts.", trace.name,
                   samples.size(), dispatches, stats.filename().native())});
} catch (const InputError&) {  // NOLINT(bugprone-empty-catch): nothing shown comes from the file.
}

}  // namespace ridge::import
