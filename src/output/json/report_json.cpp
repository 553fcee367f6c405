#include "output/json/report_json.h"

#include <fmt/core.h>

#include <cmath>

#include "base/number_text.h"
#include "base/parallel.h"
#include "numerics/record.h"
#include "output/json/compiled_json.h"
#include "output/json/json_text.h"
#include "output/json/pc_samples_json.h"
#include "output/json/timeline_json.h"

namespace ridge {
namespace {

// Metrics are nearly all of the output, so they never become a document: what a row has in common
// for all kernels is serialised once, and only numbers are appended to it.

/// An object's text without its closing brace, for more members to follow.
std::string left_open(const Json& object) {
  std::string text = json_text(object);
  text.back() = ',';
  return text;
}

Json durations_json(const std::optional<Durations>& durations) {
  if (!durations) return {};
  return {{"total", durations->total}, {"median", durations->median},
          {"min", durations->min},     {"max", durations->max},
          {"mean", durations->mean},   {"dispatches", durations->dispatches}};
}

Json imbalance_json(const std::optional<Imbalance>& imbalance) {
  if (!imbalance) return {};
  return {{"members", imbalance->members}, {"ratio", imbalance->ratio},
          {"min_ns", imbalance->least_ns}, {"mean_ns", imbalance->mean_ns},
          {"max_ns", imbalance->most_ns},  {"slowest", imbalance->slowest}};
}

Json verdict_json(const WorkloadReport& workload, const std::optional<Verdict>& verdict) {
  if (!verdict) return {};
  Json findings = Json::array();
  for (const Finding& finding : verdict->findings) {
    findings.push_back({{"rule", finding.rule},
                        {"max_speedup", finding.max_speedup},
                        {"max_run_speedup", finding.max_run_speedup},
                        {"evidence", finding.evidence},
                        {"remedy", finding.remedy},
                        {"check", or_null(finding.check)}});
  }
  Json units = Json::object();
  for (const UnitLoad& unit : verdict->units) units[unit.name] = unit.percent;
  Json facts = Json::object();
  for (const auto& [label, text] : verdict->facts) facts[label] = text;
  return {{"limit", verdict->limit},
          {"confidence", verdict->confidence},
          {"title", verdict->title},
          {"evidence", verdict->evidence},
          {"doubts", verdict->doubts},
          {"units", std::move(units)},
          {"facts", std::move(facts)},
          {"findings", std::move(findings)},
          {"collect",
           verdict->to_collect.empty() ? Json() : Json(collect_command(workload, *verdict))}};
}

Json roofs_json(const std::vector<Roof>& roofs) {
  Json json = Json::array();
  for (const Roof& roof : roofs) {
    json.push_back({{"name", roof.name},
                    {"unit", roof.unit},
                    {"value", roof.value},
                    {"measured", roof.measured},
                    {"data_sheet", roof.data_sheet}});
  }
  return json;
}

Json roofline_json(const Roofs& roofs, const std::optional<RooflinePlace>& place) {
  if (!place) return {};
  Json traffic = Json::array();
  for (const LevelTraffic& one : place->traffic) {
    traffic.push_back({{"level", roofs.levels[one.level].name},
                       {"bandwidth", one.bandwidth},
                       {"percent_of_roof", one.percent_of_roof}});
  }
  Json work = Json::array();
  for (const WorkRate& one : place->work) {
    Json intensity = Json::object();
    for (const RooflinePoint& point : one.points) {
      intensity[roofs.levels[point.level].name] = point.intensity;
    }
    work.push_back({{"type", roofs.work[one.work].name},
                    {"rate", one.rate},
                    {"percent_of_roof", one.percent_of_roof},
                    {"most_percent_of_roof", one.most_percent_of_roof},
                    {"utilization", one.utilization},
                    {"intensity", std::move(intensity)}});
  }
  return {{"traffic", std::move(traffic)},
          {"work", std::move(work)},
          {"remark", or_null(place->remark)}};
}

Json kernel_json(const WorkloadReport& workload, const KernelReport& kernel) {
  return {{"name", kernel.name},
          {"short_name", kernel.short_name},
          {"index", kernel.index},
          {"group", or_null(kernel.group)},
          {"dispatch_id", or_null(kernel.dispatch_id)},
          {"gpu", or_null(kernel.gpu)},
          {"rank", or_null(kernel.rank)},
          {"marker", or_null(kernel.marker)},
          {"dispatches", kernel.dispatches},
          {"duration_ns", durations_json(kernel.durations)},
          {"percent_of_time", kernel.percent_of_time},
          {"counted",
           {{"method", kernel.counting.method()},
            {"complete", kernel.counting.is_complete()},
            {"incomplete_launches", kernel.counting.incomplete}}},
          {"imbalance",
           {{"ranks", imbalance_json(kernel.rank_imbalance)},
            {"gpus", imbalance_json(kernel.gpu_imbalance)}}},
          {"verdict", verdict_json(workload, kernel.verdict)},
          {"compiled", kernel.compiled ? compiled_json(*kernel.compiled) : Json()},
          {"roofline", roofline_json(workload.roofs, kernel.roofline)},
          {"notes", notes_json(kernel.notes)}};
}

Json workload_json(const WorkloadReport& workload) {
  Json system = Json::object();
  for (const auto& [name, value] : workload.device.fields) system[name] = value;
  return {
      {"name", workload.name},
      {"path", workload.path},
      {"device",
       {{"arch", workload.device.arch},
        {"model", or_null(workload.device.model)},
        {"compute_units", or_null(workload.device.compute_units)}}},
      {"system", system},
      {"ranks", workload.ranks},
      {"notes", notes_json(workload.notes)},
      {"roofs",
       {{"levels", roofs_json(workload.roofs.levels)}, {"work", roofs_json(workload.roofs.work)}}},
      {"has_counters", workload.has_counters},
      {"numerics",
       list_json(workload.validations,
                 [](const Validation& one) { return Json::parse(validation_json(one)); })},
      {"timeline", workload.timeline ? timeline_json(*workload.timeline) : Json()},
      {"pc_samples", workload.pc_samples ? pc_samples_json(*workload.pc_samples) : Json()}};
}

struct RowText {
  const ReportRow* row;
  std::string start;
};

std::vector<RowText> row_texts(const WorkloadReport& workload) {
  std::vector<RowText> rows;
  for (const ReportRow* row : workload.rows()) rows.push_back({row});
  parallel_for(rows.size(), [&](size_t i) {
    const ReportRow& row = *rows[i].row;
    const QuantityInfo& quantity = workload.quantities[row.quantity];
    Json json = {{"key", quantity.key},
                 {"id", or_null(row.id)},
                 {"name", row.name},
                 {"unit", quantity.unit}};
    if (quantity.channel) {
      json["name"] = fmt::format("{}, channel {}", row.name, *quantity.channel);
      json["channel"] = *quantity.channel;
    }
    if (!quantity.lacks.empty()) json["lacks"] = quantity.lacks;
    rows[i].start = left_open(json);
  });
  return rows;
}

void append_number(std::string& text, std::string_view before, double value) {
  text += before;
  if (std::isnan(value)) {
    text += "null";
  } else {
    append_exact(text, value);
  }
}

void append_cell(std::string& text, const Cell& cell) {
  const Measurement& measurement = cell.measurement;
  append_number(text, R"("value":)", measurement.value);
  append_number(text, R"(,"min":)", measurement.min);
  append_number(text, R"(,"median":)", measurement.median);
  append_number(text, R"(,"max":)", measurement.max);
  append_number(text, R"(,"peak":)", cell.peak);
  append_number(text, R"(,"percent_of_peak":)", cell.percent_of_peak);
  if (measurement.is_range()) {
    append_number(text, R"(,"range":[)", measurement.min);
    append_number(text, ",", measurement.max);
    text += ']';
  }
  if (measurement.impossible) text += R"(,"impossible":true)";
  if (measurement.has_value()) {
    text += R"(,"missing":null})";
  } else {
    text.append(R"(,"missing":")").append(to_string(measurement.missing)).append(R"("})");
  }
}

std::string kernel_text(const WorkloadReport& workload, const KernelReport& kernel,
                        const std::vector<RowText>& rows) {
  constexpr size_t kUsualRowBytes = 256;
  std::string text = '\n' + left_open(kernel_json(workload, kernel)) + R"("metrics":[)";
  if (kernel.is_measured()) {
    text.reserve(text.size() + rows.size() * kUsualRowBytes);
    for (const RowText& row : rows) {
      text.append(&row == rows.data() ? "\n  " : ",\n  ").append(row.start);
      append_cell(text, kernel.cell(*row.row));
    }
  }
  return text += "]}";
}

void write_workload(const WorkloadReport& workload, File& out) {
  out.write('\n' + left_open(workload_json(workload)) + R"("kernels":[)");
  const std::vector<RowText> rows = row_texts(workload);
  bool first = true;
  parallel_in_order(
      workload.kernels.size(),
      [&](size_t i) { return kernel_text(workload, workload.kernels[i], rows); },
      [&](const std::string& text) {
        out.write(std::exchange(first, false) ? "" : ",");
        out.write(text);
      });
  out.write("]}");
}

}  // namespace

void write_json(const Report& report, File& out) {
  out.write(left_open({{"schema", kJsonSchema}, {"normalization", report.normalization}}));
  out.write(R"("workloads":[)");
  for (const WorkloadReport& workload : report.workloads) {
    if (&workload != report.workloads.data()) out.write(",");
    write_workload(workload, out);
  }
  out.write("]}\n");
}

}  // namespace ridge
