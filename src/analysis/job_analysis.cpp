#include "analysis/job_analysis.h"

#include <exception>
#include <optional>

#include "analysis/analysis.h"
#include "analysis/checks/validations.h"
#include "base/text.h"
#include "import/ranks.h"
#include "query/error.h"

namespace ridge::analysis {
namespace {

/// Whether a folder is named after a GPU or its series, as "MI300" is for an MI300X.
bool names_the_gpu(const std::string& folder, const Device& device) {
  const std::string name = to_upper(folder);
  const bool is_series = name.starts_with("MI") && to_integer(name.substr(2)).has_value();
  return is_series || (name.size() > 3 && to_upper(device.model).starts_with(name));
}

/// Adds to the refusal the choice that would help.
[[noreturn]] void refuse(const import::TooLargeError& error, const import::Source& source) {
  const bool is_raw = source.layout == import::Source::Layout::kRocprofv3;
  throw ChoiceError<InputError>(is_raw ? Choice::kPaths : Choice::kFewerMetrics,
                                fmt::format("{}. Choose one {} at a time", error.what(),
                                            is_raw ? "file" : "block or metric"));
}

/// Throws an InputError if one of several ranks has nothing to read.
std::vector<Recording> read_rank(const import::Job& job, const import::Source& source,
                                 const import::ReadOptions& options) {
  std::vector<Recording> recordings = source.read(options);
  if (recordings.empty() && job.sources.size() > 1) {
    throw InputError("{} holds no dispatches", source.folder.native());
  }
  return recordings;
}

}  // namespace

void read_job(const import::Job& job, const ChooseCounters& choose_counters,
              const import::ShowJobProgress& show_progress, const UseRecording& use,
              const StartOver& start_over) {
  size_t done = 0;
  import::CounterFilter needed;
  import::ReadOptions options{.choose_counters = [&](const Device& device) {
    if (!needed) needed = choose_counters(device);
    return needed;
  }};
  if (show_progress) {
    options.show_progress = [&](double share) {
      show_progress(job.name,
                    (static_cast<double>(done) + share) / static_cast<double>(job.sources.size()));
    };
  }
  import::Job readable = job;
  readable.sources.clear();
  std::optional<InputError> first_failure;
  for (const import::Source& source : job.sources) {
    std::vector<Recording> recordings;
    try {
      recordings = read_rank(job, source, options);
      readable.sources.push_back(source);
    } catch (const import::TooLargeError& error) {
      refuse(error, source);
    } catch (const InputError& error) {
      // Ridge writes a workload whole, so a fault there is of the copy, and not of the rank.
      if (source.layout == import::Source::Layout::kRidge) throw;
      if (!first_failure) first_failure = error;
    }
    ++done;
    if (first_failure) continue;
    for (Recording& recording : recordings) {
      const bool is_last = &source == &job.sources.back() && &recording == &recordings.back();
      use(std::move(recording), job.sources.size() == 1 || is_last);
    }
  }
  if (!first_failure) return;
  if (readable.sources.empty()) throw InputError(*first_failure);
  // Only now is it known which rank is the last. Looking ahead would hold two ranks in memory.
  import::note_missing_ranks(readable, first_failure->what());
  start_over();
  read_job(readable, choose_counters, show_progress, use, start_over);
}

std::string workload_name(const import::Job& job, const Recording& last) {
  // A GPU's name says nothing of the run.
  const std::string name =
      names_the_gpu(job.name, last.device) ? job.with_parent(job.name) : job.name;
  return last.label.empty() ? name : name + '/' + last.label;
}

std::vector<WorkloadReport> analyze_job(const import::Job& job, const Query& query,
                                        const Overrides& overrides, const Catalog& catalog,
                                        const import::ShowJobProgress& show_progress) {
  std::optional<Analysis> analysis;
  const auto analysis_for = [&](const Device& device) -> Analysis& {
    return analysis ? *analysis : analysis.emplace(device, query, overrides, catalog);
  };
  const auto choose = [&](const Device& device) { return analysis_for(device).needed_counters(); };

  std::vector<WorkloadReport> reports;
  // Raw files of unrelated runs may share a folder, and a query need not fit them all.
  std::exception_ptr first_misfit;
  Notes left_out;
  const auto add = [&](const Recording& recording, bool is_last) {
    if (!is_last) return analysis_for(recording.device).add(recording);
    const std::string name = workload_name(job, recording);
    try {
      reports.push_back(std::move(analysis_for(recording.device)).finish(recording));
      reports.back().name = name;
      reports.back().path = job.path;
      add_validations(reports.back());
    } catch (const UsageError& error) {
      if (!first_misfit) first_misfit = std::current_exception();
      left_out.push_back(
          {NoteCode::run_left_out, fmt::format("Left out {}: {}.", name, error.what())});
    }
    analysis.reset();
  };
  read_job(job, choose, show_progress, add, [&] { analysis.reset(); });
  if (reports.empty() && first_misfit) std::rethrow_exception(first_misfit);
  for (Note& note : left_out) reports.front().notes.push_back(std::move(note));
  return reports;
}

}  // namespace ridge::analysis
