#include "import/ranks.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/id_range.h"
#include "base/text.h"

namespace ridge {
namespace {

constexpr size_t kGapsNamed = 8;

bool has_rank_zero(const fs::path& parent) {
  return std::ranges::any_of(std::array{"0", "00", "000", "0000", "00000"},
                             [&](const char* zero) { return fs::exists(parent / zero); });
}

/// 3 for "3", "rank3" and "run_rank_3". Bare numbers with no "0" beside them are more likely the
/// sizes of a sweep.
std::optional<int64_t> rank_in(const fs::path& root, const fs::path& folder) {
  const std::string folder_name = folder.filename();
  const size_t digits = folder_name.find_last_not_of("0123456789") + 1;
  std::string label = to_lower(folder_name.substr(0, digits));
  if (label.ends_with('_') || label.ends_with('-')) label.pop_back();
  const bool is_rank =
      digits == 0 ? has_rank_zero(root / folder.parent_path()) : label.ends_with("rank");
  if (!is_rank || folder_name.size() - digits > kMaxRankDigits) return std::nullopt;
  return to_integer(folder_name.substr(digits));
}

/// "vcopy/MI300X" for workloads/vcopy/MI300X, since a model alone says little.
std::string job_name(const fs::path& path) {
  const fs::path full = fs::weakly_canonical(fs::absolute(path));
  const bool is_model = full.parent_path().parent_path().filename() == "workloads";
  return is_model ? full.parent_path().filename() / full.filename() : full.filename();
}

/// "rank_" for "rank_3".
std::string label_of(const fs::path& rank_folder) {
  const std::string name = rank_folder.filename();
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

/// A rank that died early has a folder, but no source in it.
int64_t count_rank_folders(const fs::path& parent, const std::string& label) {
  int64_t ranks = 0;
  for (const fs::path& entry : list_folder(parent)) {
    std::error_code unreadable;
    if (label_of(entry) != label || !fs::is_directory(entry, unreadable)) continue;
    ranks = std::max(ranks, rank_in(parent, entry.filename()).value_or(-1) + 1);
  }
  return ranks;
}

/// "rank 2", or "ranks 2, 5-7", or empty if every rank has a source.
std::string missing_ranks(const Job& job) {
  std::set<int64_t> bounds = {job.ranks};
  for (const Source& source : job.sources) bounds.insert(source.rank.value_or(0));
  std::vector<std::string> gaps;
  int64_t missing = 0;
  int64_t expected = 0;
  for (const int64_t rank : bounds) {
    if (rank > expected) gaps.push_back(to_string(IdRange{expected, rank - 1}));
    missing += rank - expected;
    expected = rank + 1;
  }
  if (gaps.empty()) return "";
  return fmt::format("{} {}", missing == 1 ? "rank" : "ranks", list_some(gaps, kGapsNamed));
}

}  // namespace

void note_missing_ranks(Job& job, std::string_view cause) {
  const std::string missing = missing_ranks(job);
  if (missing.empty()) return;
  job.sources.front().notes = {
      {std::string(kRankMissing),
       fmt::format("Of the job's {} ranks, {} left nothing that can be read{}. Times and counts "
                   "are those of the others.",
                   job.ranks, missing, cause.empty() ? "" : fmt::format(" ({})", cause))}};
}

std::vector<Job> group_ranks(const fs::path& root, std::vector<Source> sources) {
  std::vector<Job> jobs;
  std::map<std::pair<fs::path, fs::path>, size_t> job_of_pattern;
  for (Source& source : sources) {
    const fs::path below = source.folder.lexically_relative(root);
    fs::path rank_folder = below;
    if (!rank_in(root, rank_folder)) rank_folder = below.parent_path();
    source.rank = rank_in(root, rank_folder);
    if (!source.rank) {
      jobs.push_back({job_name(source.folder), source.folder, {std::move(source)}});
      continue;
    }
    const fs::path parent = (root / rank_folder).parent_path();
    const std::string label = label_of(rank_folder);
    const fs::path pattern = label / below.lexically_relative(rank_folder);
    const auto [entry, added] = job_of_pattern.try_emplace({parent, pattern}, jobs.size());
    if (added) {
      jobs.push_back(
          {.name = job_name(parent), .path = parent, .ranks = count_rank_folders(parent, label)});
    }
    jobs[entry->second].sources.push_back(std::move(source));
  }
  for (Job& job : jobs) note_missing_ranks(job);
  return jobs;
}

}  // namespace ridge
