#include "output/web/api.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/ranges.h"
#include "base/text.h"
#include "output/json/documents.h"
#include "report/description/json_writer.h"
#include "view/lanes/trace_lanes.h"
#include "view/lanes/wave_lanes.h"

namespace ridge::output {
namespace {

constexpr Details kOverviewDetails{.skips_spreads = true, .sampled_rows = 100};

Only only_in(const ApiRequest& request) {
  return request.parameters.contains("only") ? Only(request.text("only")) : std::nullopt;
}

/// A comparison has all kernels, however many are listed, and no tables.
Query for_comparison(Query query) {
  query.metrics = query.metrics.only({});
  query.selection.top = kNoLimit;
  return query;
}

}  // namespace

Api::Api(session::Session session, Query start)
    : session_(std::move(session)), start_(std::move(start)) {
  start_.metrics.every_channel = false;
  start_.details.sampled_rows = kNoLimit;
  for (size_t i = 0; i < session_.size(); ++i) {
    index_.push_back(indexed(session_.outline(i, start_), session_.gpu_ids(i)));
    index_.back().has_listings = session_.has_listings(i);
  }
}

std::string Api::answer(const ApiRequest& request) const {
  const std::string& topic = request.topic;
  Query query = query_of(request);
  if (topic == "index") return to_json(index_answer(index_, start_, Scope::kWhole));
  if (topic == "kernels") {
    KernelsAnswer kernels = kernels_answer(*overview(request, query));
    kernels.unmatched_words = request.filter(start_).selection.kernels;
    std::erase_if(kernels.unmatched_words,
                  [&](const std::string& word) { return contains(query.selection.kernels, word); });
    return to_json(kernels);
  }
  if (topic == "roofline") return to_json(roofline(request, query));
  if (topic == "rates") return to_json(rates_answer(*overview(request, query), only_in(request)));
  if (topic == "source") return to_json(source_answer(source(request)));
  if (topic == "waves") {
    const KernelSource kernel = std::move(source(request).kernels.front());
    return to_json(view::wave_lanes(session_.waves(workload_in(request), kernel), kernel));
  }
  if (topic == "events") {
    const std::optional<int64_t> rank = to_integer(request.text("rank"));
    return to_json(view::trace_lanes(session_.events(workload_in(request), rank)));
  }
  if (topic == "dispatches") {
    return to_json(dispatches_answer(with_dispatches(request, query), request.text("order")));
  }
  if (topic == "explanation") {
    query.selection = query.selection.of_entry(request.text("entry"));
    return to_json(
        explanation_answer(session_.explain(workload_in(request), request.text("metric"), query)));
  }
  const auto measure = [&] {
    return session_.measure(workload_in(request), request.text("entry"), query);
  };
  if (topic == "tables") return to_json(tables_answer(measure()));
  if (topic == "channels") {
    query.metrics = query.metrics.only({request.text("only", "l2_per_channel")});
    return to_json(channels_answer(measure()));
  }
  if (topic == "export") {
    query.details.verdicts = true;
    Report report{.normalization = std::string(query.metrics.normalization.name)};
    report.workloads.push_back(session_.report(workload_in(request), query));
    return json_document(report);
  }
  if (topic == "comparison") {
    return to_json(comparison_answer(*compare(request, query), query.selection));
  }
  if (topic == "comparison-export") {
    return json_document(
        session_.compare(workloads_in(request), for_comparison(query), session::kSideBySide));
  }
  if (topic == "sides") {
    const Both<size_t> kernels{request.number("before"), request.number("after")};
    query.details.skips_timeline = !has_timeline(workloads_in(request));
    query.details.skips_limits = query.details.skips_spreads = true;
    return to_json(sides_answer(session_.compare_kernels(workloads_in(request), kernels, query)));
  }
  throw UsageError("there is no topic '{}'", topic);
}

std::vector<ApiRequest> Api::requests_around(const ApiRequest& request) const {
  std::vector<ApiRequest> details;
  const auto ask = [&](std::string topic) {
    return ApiRequest{std::move(topic), request.parameters};
  };
  const auto add_each_norm = [&](const ApiRequest& detail) {
    for (const Normalization& one : kNormalizations) {
      details.push_back(detail.with("norm", std::string(one.name)));
    }
  };
  const auto add_each_order = [&](const ApiRequest& detail) {
    for (const std::string_view order : kDispatchOrders) {
      details.push_back(detail.with("order", std::string(order)));
    }
  };
  const size_t workload = workload_in(request);
  const Query query = query_of(request);
  // JSON is large, so it is listed for one normalisation only.
  const std::string norm(query.metrics.normalization.name);
  if (request.topic == "comparison") {
    add_each_norm(request);
    details.push_back(ask("comparison-export").with("norm", norm));
    if (index_[workload].has_counters) details.push_back(ask("roofline"));
    std::set<std::pair<size_t, size_t>> kernels;
    const ComparisonAnswer listed = comparison_answer(*compare(request, query), query.selection);
    for (const ListedPair& pair : listed.pairs) kernels.emplace(pair.before, pair.after);
    for (const auto& [before, after] : kernels) {
      add_each_norm(
          ask("sides").with("before", std::to_string(before)).with("after", std::to_string(after)));
    }
    return details;
  }
  details = {request, ask("export").with("norm", norm)};
  if (index_[workload].has_counters) details.insert(details.end(), {ask("roofline"), ask("rates")});
  add_each_order(ask("dispatches"));
  const WorkloadReport listed = session_.outline(workload, {query.selection});
  for (const KernelReport& entry : at_most(start_.selection.top, listed.kernels)) {
    add_each_order(ask("dispatches").with("entry", entry.id));
    if (index_[workload].has_counters) add_each_norm(ask("tables").with("entry", entry.id));
    if (index_[workload].has_channels) add_each_norm(ask("channels").with("entry", entry.id));
  }
  return details;
}

Api::Unfiltered Api::unfiltered_requests(size_t workload) const {
  if (!index_[workload].has_listings && !index_[workload].has_timeline) return {};
  const auto ask = [&](std::string topic) {
    return ApiRequest{std::move(topic), {{"workload", std::to_string(workload)}}};
  };
  Unfiltered requests;
  const WorkloadReport listed = session_.overview(workload, {start_.selection});
  for (const KernelSource& source : listed.sources) {
    const std::string index = std::to_string(source.index.value_or(0));
    requests.essential.push_back(ask("source").with("index", index));
    if (source.account) requests.further.push_back(ask("waves").with("index", index));
  }
  if (!listed.timeline) return requests;
  const std::vector<GpuTimeline>& gpus = listed.timeline->gpus;
  std::set<std::optional<int64_t>> ranks;
  for (const GpuTimeline& gpu : gpus) ranks.insert(gpu.rank);
  for (const std::optional<int64_t> rank : ranks) {
    (rank == gpus[listed.timeline->busiest].rank ? requests.essential : requests.further)
        .push_back(rank ? ask("events").with("rank", std::to_string(*rank)) : ask("events"));
  }
  return requests;
}

/// The words of the page's kernel filter are alternatives, so it is enough that one of them
/// matches.
Query Api::query_of(const ApiRequest& request) const {
  Query query = request.filter(start_);
  std::vector<std::string> words = query.selection.kernels;
  if (words.size() < 2 || !request.parameters.contains("kernel")) return query;
  const auto matches = [&](const std::string& word, size_t workload) {
    Query alone{query.selection};
    alone.selection.kernels = {word};
    try {
      return !session_.outline(workload, alone).kernels.empty();
    } catch (const UsageError&) {
      return false;
    }
  };
  const bool compares = request.topic.starts_with("comparison");
  std::erase_if(words, [&](const std::string& word) {
    const bool is_before = compares && matches(word, workload_in(request, "baseline"));
    // In a comparison, a number is a place in the baseline.
    return !is_before && ((compares && to_integer(word)) || !matches(word, workload_in(request)));
  });
  if (!words.empty()) query.selection.kernels = std::move(words);
  return query;
}

WorkloadReport Api::with_dispatches(const ApiRequest& request, Query query) const {
  const std::string entry = request.text("entry");
  if (!entry.empty()) query.selection = query.selection.of_entry(entry);
  query.selection.top = 0;
  query.metrics = query.metrics.only({});
  query.details = {.skips_timeline = true, .listed_dispatches = kNoLimit};
  return session_.report(workload_in(request), query);
}

/// No filter changes a listing.
SourceReport Api::source(const ApiRequest& request) const {
  const size_t index = request.number("index");
  SourceReport report =
      session_.source(workload_in(request), {.selection = {.kernels = {std::to_string(index)}}});
  // The workload's path may have brought a filter of its own.
  std::erase_if(report.kernels, [&](const KernelSource& one) { return one.index != index; });
  if (report.kernels.empty()) throw UsageError("kernel {} has no listing", index);
  return report;
}

size_t Api::workload_in(const ApiRequest& request, std::string_view name) const {
  return request.number(name, session_.size());
}

Both<size_t> Api::workloads_in(const ApiRequest& request) const {
  return {workload_in(request, "baseline"), workload_in(request)};
}

bool Api::has_timeline(Both<size_t> workloads) const {
  return index_[workloads.before].has_timeline || index_[workloads.after].has_timeline;
}

RooflineAnswer Api::roofline(const ApiRequest& request, Query query) const {
  const auto listed = overview(request, query);
  if (!request.parameters.contains("baseline")) return roofline_answer(*listed, only_in(request));
  // In a comparison, a kernel's number would be its place in the baseline.
  query.selection.kernels.clear();
  return roofline_answer(*listed, only_in(request), *compare(request, query),
                         query.selection.group_by);
}

std::shared_ptr<const WorkloadReport> Api::overview(const ApiRequest& request, Query query) const {
  query.details = kOverviewDetails;
  query.details.samples_by_offset = start_.details.samples_by_offset;
  const size_t workload = workload_in(request);
  return overviews_.get(fmt::format("{} {}", workload, filters_of(query).url()),
                        [&] { return session_.overview(workload, query); });
}

std::shared_ptr<const Comparison> Api::compare(const ApiRequest& request, Query query) const {
  query = for_comparison(std::move(query));
  const Both<size_t> workloads = workloads_in(request);
  query.details.skips_spreads = true;
  // This also skips the families of kernels, which a comparison does not show.
  query.details.skips_timeline = !has_timeline(workloads);
  const auto key_of = [&](const Query& asked) {
    return fmt::format("{} {} {}", workloads.before, workloads.after, filters_of(asked).url());
  };
  return comparisons_.get(key_of(query), [&] {
    Query of_all = query;
    of_all.selection.kernels.clear();
    const auto measured = measured_pairs_.get(key_of(of_all), [&] {
      return session_.measure_to_compare(workloads, of_all, session::kSideBySide);
    });
    return session_.compare(*measured, query, session::kSideBySide);
  });
}

std::vector<std::pair<ApiRequest, std::string>> roofline_answers(const Report& report,
                                                                 const Query& query) {
  std::vector<std::pair<ApiRequest, std::string>> answers;
  std::vector<IndexedWorkload> index;
  for (const WorkloadReport& workload : report.workloads) {
    const auto add = [&](std::string topic, const auto& answer) {
      answers.emplace_back(
          ApiRequest{std::move(topic)}.with("workload", std::to_string(index.size())),
          to_json(answer));
    };
    add("kernels", kernels_answer(workload));
    add("roofline", roofline_answer(workload, std::nullopt));
    add("rates", rates_answer(workload, std::nullopt));
    index.push_back(indexed(workload));
  }
  answers.emplace_back(ApiRequest{"index"}, to_json(index_answer(index, query, Scope::kRoofline)));
  return answers;
}

}  // namespace ridge::output
