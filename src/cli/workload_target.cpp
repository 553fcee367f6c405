#include "cli/workload_target.h"

#include "base/error.h"
#include "base/staged_output.h"
#include "base/text.h"
#include "cli/destination.h"
#include "cli/job_rank.h"
#include "collect/workload_writer.h"
#include "import/ridge_format.h"

namespace ridge {
namespace {

std::string with_variables(std::string text) {
  constexpr std::string_view kOpen = "%env{";
  constexpr std::string_view kClose = "}%";
  for (size_t open = text.find(kOpen); open != std::string::npos; open = text.find(kOpen, open)) {
    const size_t close = text.find(kClose, open);
    if (close == std::string::npos) throw UsageError("{} lacks the end of its %env{{NAME}}%", text);
    const std::string name = text.substr(open + kOpen.size(), close - open - kOpen.size());
    const std::string_view value = environment(name.c_str());
    if (value.empty()) throw UsageError("the output folder names {}, which is not set", name);
    text.replace(open, close + kClose.size() - open, value);
    open += value.size();
  }
  return text;
}

bool holds_something(const fs::path& folder) { return fs::exists(folder) && !fs::is_empty(folder); }

/// Links, not moves, so that a failure loses nothing.
void keep_other_files(const fs::path& folder, const fs::path& replacement) {
  using enum fs::copy_options;
  for (const fs::path& entry : fs::directory_iterator(folder)) {
    const fs::path copy = replacement / entry.filename();
    if (!fs::exists(copy)) fs::copy(entry, copy, recursive | copy_symlinks | create_hard_links);
  }
}

}  // namespace

void TargetChoice::check() const {
  if (name.empty() && folder.empty()) {
    throw UsageError("name the workload with -n NAME, or its folder with -d DIR");
  }
  if (folder.empty() && (name.starts_with('.') || name.find('/') != std::string::npos)) {
    throw UsageError("the name '{}' must be that of one visible folder, such as vcopy", name);
  }
}

fs::path TargetChoice::folder_for(const Device& device) const {
  const std::optional<JobRank> job = find_job_rank();
  const std::string rank = std::to_string(job.value_or(JobRank()).rank);
  if (folder.empty()) return fs::path("workloads") / name / (job ? rank : device.model);

  std::string text = replace_all(folder, "%rank%", rank);
  const bool names_rank = text != folder;
  text = replace_all(replace_all(text, "%gpumodel%", device.model), "%hostname%",
                     device.detail("hostname"));
  fs::path path = fs::path(with_variables(text)).lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  return job && !names_rank ? path / rank : path;
}

WorkloadTarget::WorkloadTarget(const TargetChoice& choice, const Device& device)
    : folder_(choice.folder_for(device)), draft_(folder_) {
  check_spares_working_directory(folder_);
  check_writable(folder_);
  const fs::path aside = folder_.native() + "-unfinished";
  if (choice.resume) {
    if (holds_something(aside)) draft_ = aside;
    resumes_ = holds_something(draft_);
    if (resumes_ && !is_ridge_workload(draft_)) {
      throw UsageError("{} holds no profile of Ridge's to resume", draft_.native());
    }
    check_workload_target(folder_, choice.overwrite || draft_ == folder_);
    return;
  }
  check_workload_target(folder_, choice.overwrite);
  if (holds_something(folder_)) draft_ = aside;
  check_workload_target(draft_, choice.overwrite);
  replaces_draft_ = holds_something(draft_);
}

std::optional<Recording> WorkloadTarget::earlier_result(const Device& device) const {
  if (!resumes_) return std::nullopt;
  Recording earlier = read_ridge_workload(draft_, {});
  if (earlier.device.detail("command") != device.detail("command")) {
    throw UsageError("{} is a profile of '{}'; --resume needs the same command", draft_.native(),
                     earlier.device.detail("command"));
  }
  if (earlier.device.kind() != device.kind()) {
    throw UsageError("{} was begun on another kind of GPU, so it cannot be resumed here",
                     draft_.native());
  }
  return earlier;
}

const fs::path& WorkloadTarget::write(const Recording& recording, bool finished) {
  const fs::path& folder = finished ? folder_ : draft_;
  StagedOutput output(folder);
  write_workload_files(recording, output.path());
  // The user and the program may have put files beside this profile's own.
  const bool draft_is_ours = !replaces_draft_ || !written_.empty();
  if (draft_is_ours && fs::exists(draft_)) keep_other_files(draft_, output.path());
  output.commit();
  if (folder != draft_) fs::remove_all(draft_);
  return written_ = folder;
}

}  // namespace ridge
