#pragma once

#include <string>
#include <vector>

#include "analysis/loaded_workloads.h"
#include "output/web/answer_json.h"
#include "output/web/question.h"

namespace ridge {

/// Answers the page's questions, for the server and for the one-file report alike.
/// web/src/data/answers.ts describes the JSON.
class Answers {
 public:
  /// `start` has the command line's filters, and measures as many kernels as the page first shows.
  /// Throws a UsageError if it selects nothing. The workloads must outlive the answers.
  Answers(const LoadedWorkloads& workloads, Query start);

  /// Any thread may ask. Throws a UsageError for a question that makes no sense.
  std::string answer(const Question& question) const;

  /// The questions that the page asks next about the top kernels of a "kernels" or "comparison"
  /// question, but for their normalisation.
  std::vector<Question> details_of(const Question& question) const;

  const LoadedWorkloads& workloads() const { return workloads_; }
  const Query& start() const { return start_; }

 private:
  size_t workload_in(const Question& question, std::string_view name = "workload") const;
  Both<size_t> workloads_in(const Question& question) const;
  std::string kernels(const Question& question) const;
  WorkloadReport one_entry(const Question& question, Query query) const;
  std::string tables(const Question& question) const;
  std::string channels(const Question& question) const;
  std::unique_ptr<const ComparedWorkloads> compare(const Question& question) const;
  std::string sides(const Question& question) const;
  std::string exported(const Question& question) const;

  const LoadedWorkloads& workloads_;
  Query start_;
  std::vector<IndexEntry> index_;
};

}  // namespace ridge
