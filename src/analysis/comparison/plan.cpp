#include "analysis/comparison/plan.h"

#include <algorithm>
#include <utility>

#include "analysis/comparison/metric_changes.h"
#include "analysis/comparison/work.h"
#include "analysis/selection.h"

namespace ridge {
namespace {

template <class Visit>
void for_each_row(const Selection& selection, const Visit& visit) {
  for (const SelectedBlock& block : selection.blocks) {
    for (const SelectedTable& table : block.tables) {
      for (const Row* row : table.rows) visit(*row);
    }
  }
}

void append(std::vector<std::string>& words, const std::vector<std::string>& more) {
  words.insert(words.end(), more.begin(), more.end());
}

}  // namespace

ComparisonPlan::ComparisonPlan(Query asked, ComparisonRequest request, const Catalog& catalog)
    : asked_(std::move(asked)), request_(std::move(request)), catalog_(catalog) {
  // Kernels are selected once they are paired: a selector may fit only one run.
  request_.kernels = std::exchange(asked_.kernels, {});
  request_.watched = catalog.definitions().sets.at("comparison");
  request_.work = catalog.definitions().sets.at("comparison_work");
  request_.every_row = asked_.every_block;
  asked_.group_by.shape = true;
  asked_.with_verdict = true;
  asked_.with_gpus = true;
  asked_.measured_entries = kNoLimit;
  asked_.listed_dispatches = 0;
}

Query ComparisonPlan::with_own_needs(Query query, bool is_before) const {
  append(query.blocks, request_.watched);
  append(query.blocks, request_.work);
  query.blocks.emplace_back(kClockKey);
  query.blocks.insert(query.blocks.end(), kArithmeticKeys.begin(), kArithmeticKeys.end());
  query.blocks.insert(query.blocks.end(), kTrafficKeys.begin(), kTrafficKeys.end());
  query.blocks.emplace_back("roof");
  for (const Expectation& expectation : request_.expectations) {
    append(query.blocks, is_before ? expectation.keys().before : expectation.keys().after);
  }
  return query;
}

Selection ComparisonPlan::named_on(const WorkloadReport& before) const {
  return select_metrics(catalog_.chip(before.device.arch), {.blocks = asked_.blocks});
}

Query ComparisonPlan::query_before() const { return with_own_needs(asked_, true); }

Query ComparisonPlan::query_after(const WorkloadReport& before) const {
  const Selection selection = named_on(before);
  Query query = asked_;
  query.blocks = selection.counters;
  if (selection.every_counter) query.blocks.emplace_back(kCountersBlockAlias);
  for (const Metric* metric : selection.metrics) query.blocks.push_back(metric->key());
  for_each_row(selection, [&](const Row& row) { query.blocks.push_back(row.metric->key()); });
  return with_own_needs(std::move(query), false);
}

ComparisonRequest ComparisonPlan::request(const WorkloadReport& before) const {
  const Selection selection = named_on(before);
  ComparisonRequest request = request_;
  request.rows.insert(selection.counters.begin(), selection.counters.end());
  if (selection.every_counter) request.rows.emplace(kCountersBlockId);
  for (const Metric* metric : selection.metrics) request.rows.insert(metric->key());
  for_each_row(selection, [&](const Row& row) { request.rows.insert(row.id); });
  return request;
}

}  // namespace ridge
