#include "store/archive.h"

#include <isa-l/crc64.h>

#include <algorithm>

#include "base/error.h"
#include "base/staged_output.h"
#include "base/text.h"
#include "collect/workload_writer.h"
#include "import/ridge_format.h"
#include "numerics/record.h"

namespace ridge {
namespace {

constexpr std::string_view kRankPrefix = "rank_";
/// A folder with a longer number is not taken for a rank.
constexpr int kMaxRankDigits = 5;

/// A rank may have several recordings. Leading zeros give each a folder that reads as that rank.
fs::path free_rank_folder(const fs::path& parent, int64_t rank) {
  for (int width = 1; width <= kMaxRankDigits; ++width) {
    fs::path folder = parent / fmt::format("{}{:0{}}", kRankPrefix, rank, width);
    if (!fs::exists(folder)) return folder;
  }
  throw InputError("rank {} holds too many separate runs; import its folder alone", rank);
}

void write_ranks(const std::vector<Recording>& ranks, const fs::path& folder) {
  if (ranks.size() == 1) return write_workload_files(ranks.front(), folder);
  fs::create_directory(folder);
  for (const Recording& rank : ranks) {
    write_workload_files(rank, free_rank_folder(folder, rank.rank.value_or(0)));
  }
}

std::string whole_content(const fs::path& path) {
  std::string content(fs::file_size(path), '\0');
  content.resize(File::open(path).read(content));
  return content;
}

}  // namespace

WorkloadArchive WorkloadArchive::of(const LoadedWorkloads::Workload& workload) {
  // It is never committed, and so disappears.
  const StagedOutput scratch(fs::temp_directory_path() / "workload");
  write_ranks(workload.ranks, scratch.path());

  WorkloadArchive archive;
  for (const fs::path& file : fs::recursive_directory_iterator(scratch.path())) {
    if (!fs::is_regular_file(file)) continue;
    archive.entries.push_back({file.lexically_relative(scratch.path()), whole_content(file)});
  }
  if (const fs::path file = fs::path(workload.path) / kValidationFile; fs::is_regular_file(file)) {
    archive.entries.push_back({std::string(kValidationFile), read_file(file)});
  }
  std::ranges::sort(archive.entries, {}, &Entry::path);
  return archive;
}

std::string WorkloadArchive::digest() const {
  std::string summary;
  for (const auto& [path, content] : entries) {
    summary += fmt::format("{} {} {}\n", path, content.size(), fingerprint(content));
  }
  return fingerprint(summary);
}

void WorkloadArchive::write(const fs::path& folder) const {
  fs::create_directory(folder);
  for (const auto& [path, content] : entries) {
    fs::create_directories((folder / path).parent_path());
    write_file(folder / path, content);
  }
}

std::string fingerprint(std::string_view text) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(text.data());
  return fmt::format("{:016x}", crc64_ecma_refl(0, bytes, text.size()));
}

bool stays_below(std::string_view path) {
  const auto is_visible = [](std::string_view part) { return !part.empty() && part[0] != '.'; };
  return !path.empty() && std::ranges::all_of(split(path, '/'), is_visible);
}

bool holds_only_ranks(const fs::path& folder) {
  const auto is_part = [](const fs::path& entry) {
    const std::string name = entry.filename();
    return name == kValidationFile || (name.starts_with(kRankPrefix) && is_ridge_workload(entry));
  };
  return fs::is_directory(folder) && std::ranges::all_of(fs::directory_iterator(folder), is_part);
}

}  // namespace ridge
