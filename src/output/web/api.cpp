#include "output/web/api.h"

#include <utility>

#include "base/error.h"
#include "base/ranges.h"
#include "output/json/documents.h"
#include "report/description/json_writer.h"

namespace ridge::output {
namespace {

constexpr Details kOverviewDetails{.listed_dispatches = 500, .sampled_rows = 100};

}  // namespace

Api::Api(session::Session session, Query start)
    : session_(std::move(session)), start_(std::move(start)) {
  start_.metrics.every_channel = false;
  start_.details.sampled_rows = kNoLimit;
  for (size_t i = 0; i < session_.size(); ++i) {
    index_.push_back(indexed(session_.outline(i, start_), session_.gpu_ids(i)));
  }
}

std::string Api::answer(const ApiRequest& request) const {
  const std::string& topic = request.topic;
  Query query = request.filter(start_);
  if (topic == "index") return to_json(index_answer(index_, start_, Scope::kWhole));
  if (topic == "kernels") {
    query.details = kOverviewDetails;
    query.details.samples_by_offset = start_.details.samples_by_offset;
    return to_json(kernels_answer(session_.overview(workload_in(request), query)));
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
    return to_json(comparison_answer(compare(request), query.selection.top));
  }
  if (topic == "sides") {
    const Both<size_t> kernels{request.number("before"), request.number("after")};
    return to_json(sides_answer(session_.compare_kernels(workloads_in(request), kernels, query)));
  }
  throw UsageError("there is no topic '{}'", topic);
}

std::vector<ApiRequest> Api::details_of(const ApiRequest& request) const {
  std::vector<ApiRequest> details;
  const auto ask = [&](std::string topic) {
    return ApiRequest{std::move(topic), request.parameters};
  };
  if (request.topic == "comparison") {
    const Comparison comparison = compare(request);
    for (const KernelPair& pair : at_most(start_.selection.top, comparison.pairs)) {
      details.push_back(ask("sides")
                            .with("before", std::to_string(pair.kernel.before->index))
                            .with("after", std::to_string(pair.kernel.after->index)));
    }
    return details;
  }
  const size_t workload = workload_in(request);
  if (!index_[workload].has_counters) return {};
  const WorkloadReport listed = session_.outline(workload, {request.filter(start_).selection});
  for (const KernelReport& entry : at_most(start_.selection.top, listed.kernels)) {
    details.push_back(ask("tables").with("entry", entry.id));
    if (index_[workload].has_channels) details.push_back(ask("channels").with("entry", entry.id));
  }
  return details;
}

size_t Api::workload_in(const ApiRequest& request, std::string_view name) const {
  return request.number(name, session_.size());
}

Both<size_t> Api::workloads_in(const ApiRequest& request) const {
  return {workload_in(request, "baseline"), workload_in(request)};
}

Comparison Api::compare(const ApiRequest& request) const {
  Query query = request.filter(start_);
  query.metrics = query.metrics.only({});
  return session_.compare(workloads_in(request), query, session::kSideBySide);
}

std::vector<std::pair<ApiRequest, std::string>> roofline_answers(const Report& report,
                                                                 const Query& query) {
  std::vector<std::pair<ApiRequest, std::string>> answers;
  std::vector<IndexedWorkload> index;
  for (const WorkloadReport& workload : report.workloads) {
    answers.emplace_back(ApiRequest{"kernels"}.with("workload", std::to_string(index.size())),
                         to_json(kernels_answer(workload)));
    index.push_back(indexed(workload));
  }
  answers.emplace_back(ApiRequest{"index"}, to_json(index_answer(index, query, Scope::kRoofline)));
  return answers;
}

}  // namespace ridge::output
