#include "output/web/answers.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/ranges.h"
#include "base/text.h"

namespace ridge {
namespace {

constexpr size_t kListedDispatches = 500;
constexpr size_t kSampledRows = 100;
/// The page has a row and some points for each entry, and --group-by dispatch can give millions.
constexpr size_t kMostEntries = 5000;

/// With every table, unless -b chose some.
Query with_tables(Query query) {
  query.every_block = query.blocks.empty();
  return query;
}

Query without_tables(Query query) {
  query.blocks.clear();
  return query;
}

}  // namespace

Answers::Answers(const LoadedWorkloads& workloads, Query start)
    : workloads_(workloads), start_(std::move(start)) {
  Query query = with_tables(start_);
  query.every_channel = true;
  query.measured_entries = 0;
  for (size_t i = 0; i < workloads.size(); ++i) {
    IndexEntry& entry = index_.emplace_back(workloads.analyze(i, query), workloads.gpus(i));
    entry.chip = &workloads.catalog().chip(entry.report.device.arch);
  }
}

std::string Answers::answer(const Question& question) const {
  const std::string& topic = question.topic;
  if (topic == "index") return index_answer(index_, start_, Scope::kWhole);
  if (topic == "kernels") return kernels(question);
  if (topic == "tables") return tables(question);
  if (topic == "channels") return channels(question);
  if (topic == "sides") return sides(question);
  if (topic == "export") return exported(question);
  if (topic == "comparison") {
    return comparison_answer(compare(question)->comparison,
                             question.filter(start_).measured_entries);
  }
  throw UsageError("there is no topic '{}'", topic);
}

std::vector<Question> Answers::details_of(const Question& question) const {
  std::vector<Question> details;
  const auto ask = [&](std::string topic) {
    return Question{std::move(topic), question.parameters};
  };
  if (question.topic == "comparison") {
    const auto compared = compare(question);
    for (const KernelPair& pair : at_most(start_.measured_entries, compared->comparison.pairs)) {
      details.push_back(ask("sides")
                            .with("before", std::to_string(pair.kernel.before->index))
                            .with("after", std::to_string(pair.kernel.after->index)));
    }
    return details;
  }
  const size_t workload = workload_in(question);
  if (!index_[workload].report.has_counters) return {};
  Query query = without_tables(question.filter(start_));
  query.measured_entries = 0;
  const std::vector<std::string> ids = entry_ids(workloads_.analyze(workload, query));
  for (const std::string& id : at_most(start_.measured_entries, ids)) {
    details.push_back(ask("tables").with("entry", id));
    if (index_[workload].has_channels()) details.push_back(ask("channels").with("entry", id));
  }
  return details;
}

size_t Answers::workload_in(const Question& question, std::string_view name) const {
  return question.number(name, workloads_.size());
}

Both<size_t> Answers::workloads_in(const Question& question) const {
  return {workload_in(question, "baseline"), workload_in(question)};
}

std::string Answers::kernels(const Question& question) const {
  Query query = question.filter(start_);
  query.blocks = {"roof"};
  query.with_verdict = index_[workload_in(question)].report.has_counters;
  query.measured_entries = std::min(query.measured_entries, kMostEntries);
  query.listed_dispatches = kListedDispatches;
  query.sampled_rows = kSampledRows;
  return kernels_answer(workloads_.analyze(workload_in(question), query), query.measured_entries);
}

/// An entry's id is its kernel's index, and under --group-by also its place among that kernel's.
WorkloadReport Answers::one_entry(const Question& question, Query query) const {
  const auto id = question.parameters.find("entry");
  const std::vector<std::string_view> parts =
      split(id == question.parameters.end() ? std::string_view() : id->second, '.');
  const auto place = parts.size() > 1 ? to_integer(parts[1]) : 0;
  if (parts.empty() || !to_integer(parts[0]) || !(place >= 0)) throw UsageError("no such entry");
  query.kernels = {std::string(parts[0])};
  query.measured_entries = static_cast<size_t>(*place) + 1;

  WorkloadReport report = workloads_.analyze(workload_in(question), query);
  if (*place >= std::ssize(report.kernels)) throw UsageError("the filters leave out this entry");
  report.kernels = {report.kernels[static_cast<size_t>(*place)]};
  // The list of kernels has brought these already.
  report.timeline.reset();
  report.pc_samples.reset();
  return report;
}

std::string Answers::tables(const Question& question) const {
  const Query query = with_tables(question.filter(start_));
  return report_answer(one_entry(question, query), query.normalization);
}

std::string Answers::channels(const Question& question) const {
  Query query = question.filter(start_);
  const auto only = question.parameters.find("only");
  query.blocks = {only == question.parameters.end() ? "l2_per_channel" : only->second};
  return channels_answer(one_entry(question, query));
}

std::unique_ptr<const ComparedWorkloads> Answers::compare(const Question& question) const {
  return workloads_.compare(workloads_in(question), without_tables(question.filter(start_)));
}

std::string Answers::sides(const Question& question) const {
  const auto compared = workloads_.compare(workloads_in(question),
                                           {question.number("before"), question.number("after")},
                                           with_tables(question.filter(start_)));
  return sides_answer(compared->comparison);
}

std::string Answers::exported(const Question& question) const {
  Query query = with_tables(question.filter(start_));
  query.with_verdict = true;
  return report_answer(workloads_.analyze(workload_in(question), query), query.normalization);
}

}  // namespace ridge
