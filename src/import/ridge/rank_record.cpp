#include "import/ridge/rank_record.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/ranges.h"
#include "base/text.h"
#include "import/ranks.h"

namespace ridge::import {
namespace {

constexpr std::string_view kRankRecordHeader = "ranks,began_ns,written_ns,later_launches\n";

/// The counts alone would not do: when one rank fails at once, the launcher may kill others before
/// they have counted the launch. The times alone would trust the clocks of different machines.
bool is_superseded(const RankRecord& rank, const RankRecord& latest) {
  return rank.later_launches > latest.later_launches && rank.written_ns < latest.began_ns;
}

}  // namespace

RankRecord RankRecord::read(const fs::path& workload) {
  const fs::path file = workload / kRankRecordFile;
  if (!fs::exists(file)) return {};
  const std::string text = read_file(file);
  std::vector<std::string_view> cells;
  if (text.starts_with(kRankRecordHeader)) {
    cells = split(trim(std::string_view(text).substr(kRankRecordHeader.size())), ',');
  }
  const auto number = [&](size_t column) {
    const int64_t value = column < cells.size() ? to_integer(cells[column]).value_or(-1) : -1;
    if (value < 0) throw InputError("{} is damaged", file.native());
    return value;
  };
  return {number(0), number(1), number(2), number(3)};
}

std::string RankRecord::to_csv() const {
  return fmt::format("{}{},{},{},{}\n", kRankRecordHeader, ranks, began_ns, written_ns,
                     later_launches);
}

void keep_latest_launch(Job& job) {
  if (job.ranks == 0) return;
  const auto records = mapped(job.sources, [](auto& one) { return RankRecord::read(one.folder); });
  const RankRecord latest = std::ranges::max(records, {}, [](const RankRecord& record) {
    return std::pair(-record.later_launches, record.began_ns);
  });
  if (latest.ranks == 0) return;

  job.ranks = latest.ranks;
  std::vector<Source> sources = std::exchange(job.sources, {});
  sources.front().notes.clear();
  std::vector<std::string> earlier;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (is_superseded(records[i], latest)) {
      earlier.push_back(sources[i].folder.lexically_relative(job.path));
      continue;
    }
    job.ranks = std::max(job.ranks, sources[i].rank.value_or(0) + 1);
    job.sources.push_back(std::move(sources[i]));
  }
  std::string cause;
  if (!earlier.empty()) {
    cause = fmt::format("what is in the {} {} is of an earlier launch",
                        earlier.size() == 1 ? "folder" : "folders", list_some(earlier));
  }
  note_missing_ranks(job, cause);
}

}  // namespace ridge::import
