#include "import/trace/kernel_stats.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "import/csv/column.h"

namespace ridge::import {
namespace {

struct KernelStats {
  size_t launches = 0;
  /// The shortest and the longest time of each kernel.
  std::set<double> extremes;
};

/// Empty if the file cannot be read: nothing that is shown comes from it.
KernelStats read_kernel_stats(const fs::path& path) try {
  CsvReader reader(path, {"Calls"});
  const CsvColumn calls(reader, {"Calls"});
  const CsvColumn shortest(reader, {"MinNs"});
  const CsvColumn longest(reader, {"MaxNs"});
  KernelStats stats;
  reader.read([&](CsvReader::Block& row) -> CsvReader::Store {
    KernelStats part;
    while (row.next_whole()) {
      part.launches += static_cast<size_t>(std::max<int64_t>(calls.count(row), 0));
      part.extremes.insert(
          {static_cast<double>(shortest.count(row)), static_cast<double>(longest.count(row))});
    }
    return [&, part] {
      stats.launches += part.launches;
      stats.extremes.insert(part.extremes.begin(), part.extremes.end());
    };
  });
  return stats;
} catch (const InputError&) {
  return {};
}

}  // namespace

void check_against_kernel_stats(Run& trace, const fs::path& stats) {
  const auto [launches, extremes] = read_kernel_stats(stats);
  const std::vector<Sample>& samples = trace.tables.front().samples;
  // An earlier run may have left its summary, whose times would not recur to the nanosecond.
  const bool is_of_trace = std::ranges::any_of(samples, [&times = extremes](const Sample& sample) {
    return sample.dispatch.duration > 0 && times.contains(sample.dispatch.duration);
  });
  if (!is_of_trace || launches <= samples.size() ||
      has_note(trace.notes, NoteCode::file_cut_short)) {
    return;
  }
  trace.notes.push_back(
      {NoteCode::file_cut_short,
       fmt::format("{} is cut short. It has {} of the {} launches that {} counts.", trace.name,
                   samples.size(), launches, stats.filename().native())});
}

}  // namespace ridge::import
