#include "output/json/comparison_json.h"

#include "output/json/json_text.h"

namespace ridge {
namespace {

template <class T, class ToJson>
Json both_json(const Both<T>& both, const ToJson& to_json) {
  return {{"before", to_json(both.before)}, {"after", to_json(both.after)}};
}

template <class T>
Json both_json(const Both<T>& both) {
  return both_json(both, [](const T& value) { return Json(value); });
}

Json workload_json(const WorkloadReport* workload) {
  return {{"name", workload->name},         {"path", workload->path},
          {"arch", workload->device.arch},  {"model", or_null(workload->device.model)},
          {"total_ns", workload->total_ns}, {"notes", notes_json(workload->notes)}};
}

Json kernel_json(const KernelReport* kernel) {
  Json launch = Json::object();
  for (const LaunchProperty& property : kLaunchProperties) {
    const int64_t value = kernel->shapes.front().launch.*property.member;
    launch[property.name] = value == kUnknown ? Json() : Json(value);
  }
  return {{"name", kernel->name},
          {"short_name", kernel->short_name},
          {"group", kernel->group},
          {"launch", launch},
          {"dispatches", kernel->dispatches},
          {"percent_of_time", kernel->percent_of_time},
          {"limit", kernel->verdict ? Json(kernel->verdict->limit) : Json()},
          {"notes", notes_json(kernel->notes)}};
}

Json timing_json(const Timing& timing) {
  return {{"launches", timing.launches},
          {"total_ns", timing.total},
          {"median_ns", timing.median},
          {"warm_up_ns", timing.warm_up}};
}

Json time_json(const TimeChange& time) {
  const Speedup& speedup = time.speedup;
  return {{"speedup", speedup.value},
          {"outcome", to_string(time.outcome)},
          {"speedup_with_warm_up", time.speedup_with_warm_up},
          {"interval", speedup.has_interval() ? Json{speedup.low, speedup.high} : Json()},
          {"doubt", or_null(time.doubt)},
          {"launches_needed", or_null(time.launches_needed)},
          {"timing", both_json(time.timing, timing_json)}};
}

Json total_json(const TotalChange& total) {
  Json json = {{"label", total.label}, {"dispatches", both_json(total.dispatches)}};
  json.update(time_json(total.time));
  json.update({{"speedup_at_equal_work", total.speedup_at_equal_work},
               {"less_work", total.less_work},
               {"minor", total.minor}});
  return json;
}

Json measurement_json(const Measurement& measurement) {
  Json json = {{"value", measurement.value}, {"missing", or_null(to_string(measurement.missing))}};
  if (measurement.is_range()) json["range"] = {measurement.min, measurement.max};
  if (measurement.impossible) json["impossible"] = true;
  return json;
}

Json metric_json(const MetricChange& change) {
  Json json = {{"key", change.quantity->key},
               {"id", change.row ? or_null(change.row->id) : Json()},
               {"name", change.row ? change.row->name : change.quantity->name},
               {"unit", change.quantity->unit}};
  if (change.quantity->channel) json["channel"] = *change.quantity->channel;
  json.update(both_json(change.measurement, measurement_json));
  json["difference"] = change.difference;
  json["percent"] = change.percent;
  return json;
}

Json roof_json(const Roof* roof) {
  if (roof == nullptr) return {};
  return {{"value", roof->value}, {"unit", roof->unit}, {"measured", roof->measured}};
}

Json share_json(const RoofShare& share) {
  return {{"name", share.name},
          {"roof", both_json(share.roof, roof_json)},
          {"percent_of_roof", both_json(share.percent)}};
}

Json clock_json(const std::optional<ClockChange>& clock) {
  if (!clock) return {};
  return {{"mhz", both_json(clock->mhz)},
          {"speedup_at_equal_clock", clock->speedup_at_equal_clock}};
}

Json pair_json(const KernelPair& pair) {
  Json metrics = Json::array();
  for (const TableChange& table : pair.tables) {
    for (const MetricChange& row : table.rows) metrics.push_back(metric_json(row));
  }
  Json json = {{"before", pair.kernel.before->name}, {"after", pair.kernel.after->name}};
  json.update(time_json(pair.time));
  json.update({{"work_ratio", pair.work_ratio},
               {"speedup_at_equal_work", pair.speedup_at_equal_work()},
               {"less_work", pair.less_work},
               {"minor", pair.minor},
               {"kernels", both_json(pair.kernel, kernel_json)},
               {"notes", notes_json(pair.notes)},
               {"clock", clock_json(pair.clock)},
               {"moved", list_json(pair.moved, [](const auto& one) { return one.quantity->key; })},
               {"watched", list_json(pair.watched, metric_json)},
               {"work", list_json(pair.work, metric_json)},
               {"roofs", list_json(pair.roofs, share_json)},
               {"metrics", std::move(metrics)}});
  return json;
}

Json unmatched_json(const UnmatchedKernel& one) {
  Json json = kernel_json(one.kernel);
  json["run"] = one.is_before ? "before" : "after";
  json["shape_only"] = one.shape_only;
  json["minor"] = one.minor;
  return json;
}

Json ruling_json(const Ruling& ruling) {
  return {{"kind", ruling.kind}, {"answer", to_string(ruling.answer)}, {"message", ruling.message}};
}

}  // namespace

void write_json(const Comparison& comparison, File& out) {
  const std::optional<Decision>& decision = comparison.decision;
  const Json json = {
      {"schema", kJsonSchema},
      {"decision", decision ? Json(to_string(decision->answer)) : Json()},
      {"rulings", list_json(decision.value_or(Decision()).rulings, ruling_json)},
      {"tolerance_percent", comparison.tolerance_percent},
      {"per", to_string(comparison.basis)},
      {"filtered", comparison.is_filtered},
      {"step_ratio", comparison.step_ratio},
      {"notes", notes_json(comparison.notes)},
      {"workloads", both_json(comparison.workload, workload_json)},
      {"whole_run", comparison.whole_run ? total_json(*comparison.whole_run) : Json()},
      {"gpus", list_json(comparison.gpus, total_json)},
      {"kernels", list_json(comparison.kernels, total_json)},
      {"pairs", list_json(comparison.pairs, pair_json)},
      {"unmatched", list_json(comparison.unmatched, unmatched_json)}};
  out.write(json_text(json) + '\n');
}

}  // namespace ridge
