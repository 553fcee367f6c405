#include "analysis/comparison/plan.h"

#include <utility>

#include "analysis/comparison/metric_changes.h"
#include "analysis/comparison/work.h"

namespace ridge::analysis {
namespace {

/// A program with dynamic sizes has a shape for each. Beyond so many, each takes too little of the
/// time for anyone to read its metrics, though its time counts in every total.
constexpr size_t kMostMeasuredShapes = 2000;

void for_each_row(const SelectedMetrics& selection, const auto& visit) {
  for (const SelectedBlock& block : selection.blocks) {
    for (const SelectedTable& table : block.tables) {
      for (const Row* row : table.rows) visit(*row);
    }
  }
}

void append(std::vector<std::string>& words, const auto& more) {
  words.insert(words.end(), more.begin(), more.end());
}

}  // namespace

ComparisonPlan::ComparisonPlan(Query asked, const Criteria& criteria, const Catalog& catalog)
    : asked_(std::move(asked)), request_{criteria}, catalog_(catalog) {
  for (const std::string& text : criteria.hypotheses) request_.expectations.emplace_back(text);
  // Kernels are selected once they are paired: a selector may fit only one run.
  request_.kernels = std::exchange(asked_.selection.kernels, {});
  request_.watched = catalog.definitions().sets.at("comparison");
  request_.work = catalog.definitions().sets.at("comparison_work");
  request_.every_row = asked_.metrics.every_block;
  asked_.selection.group_by.shape = true;
  asked_.details.verdicts = !asked_.details.skips_limits;
  asked_.details.gpus = true;
  const bool names_metrics =
      request_.every_row || !asked_.metrics.blocks.empty() || !request_.expectations.empty();
  asked_.selection.top = names_metrics ? kNoLimit : kMostMeasuredShapes;
  asked_.details.listed_dispatches = 0;
}

Query ComparisonPlan::with_own_needs(Query query, bool is_before) const {
  append(query.metrics.blocks, request_.watched);
  append(query.metrics.blocks, request_.work);
  query.metrics.blocks.emplace_back(kClockKey);
  append(query.metrics.blocks, kArithmeticKeys);
  append(query.metrics.blocks, kTrafficKeys);
  query.metrics.blocks.emplace_back("roof");
  for (const Expectation& expectation : request_.expectations) {
    append(query.metrics.blocks, is_before ? expectation.keys().before : expectation.keys().after);
  }
  return query;
}

SelectedMetrics ComparisonPlan::named_on(const DeviceReport& before) const {
  return select_metrics(catalog_.chip(before.arch), {.blocks = asked_.metrics.blocks});
}

Query ComparisonPlan::query_before() const { return with_own_needs(asked_, true); }

Query ComparisonPlan::query_after(const DeviceReport& before) const {
  const SelectedMetrics selection = named_on(before);
  Query query = asked_;
  query.metrics.blocks = selection.counters;
  if (selection.every_counter) query.metrics.blocks.emplace_back(kCountersBlockAlias);
  for (const Metric* metric : selection.metrics) query.metrics.blocks.push_back(metric->key());
  for_each_row(selection,
               [&](const Row& row) { query.metrics.blocks.push_back(row.metric->key()); });
  return with_own_needs(std::move(query), false);
}

ComparisonRequest ComparisonPlan::request(const WorkloadReport& before) const {
  const SelectedMetrics selection = named_on(before.device);
  ComparisonRequest request = request_;
  request.rows.insert(selection.counters.begin(), selection.counters.end());
  if (selection.every_counter) request.rows.emplace(kCountersBlockId);
  for (const Metric* metric : selection.metrics) request.rows.insert(metric->key());
  for_each_row(selection, [&](const Row& row) { request.rows.insert(row.id); });
  return request;
}

bool needs_every_shape(const WorkloadReport& report) {
  return !report.kernels.back().is_measured() && counts_work(report);
}

}  // namespace ridge::analysis
