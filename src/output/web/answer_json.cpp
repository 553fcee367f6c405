#include "output/web/answer_json.h"

#include <algorithm>
#include <map>

#include "output/json/documents.h"
#include "output/json/json_text.h"
#include "output/text/gain_text.h"
#include "output/text/memory_chart_parts.h"
#include "output/text/workload_text.h"
#include "output/web/api_request.h"
#include "output/web/roofline_json.h"

namespace ridge {
namespace {

template <class Result>
std::string printed_json(const Result& result) {
  std::string text;
  File file = File::appending_to(text);
  write_json(result, file);
  file.flush();
  return text;
}

/// `extras`, and as its member "report" JSON that is text already.
std::string with_report(const Json& extras, const std::string& report) {
  std::string text = json_text(extras);
  text.pop_back();
  return text + R"(,"report":)" + report + '}';
}

template <class T>
void keep_first(std::vector<T>& items, size_t count) {
  items.resize(std::min(items.size(), count));
}

void drop_unlisted(std::vector<SampledKernel>& sampled, const WorkloadReport& workload) {
  std::vector<bool> is_listed(workload.kernel_count);
  for (const KernelReport& kernel : workload.kernels) is_listed[kernel.index] = true;
  std::erase_if(sampled,
                [&](const SampledKernel& one) { return one.index && !is_listed[*one.index]; });
}

Json diagram_json(const Chip& chip) {
  const auto field_json = [&](const ChartField& field) {
    return Json{{"label", translate_title(field.label, chip.vocabulary())}, {"key", field.key}};
  };
  const auto group_json = [&](const ChartFields& fields) {
    return Json{{"counts", list_json(fields.counts, field_json)},
                {"others", list_json(fields.others, field_json)}};
  };
  const auto part_json = [&](const ChartPart& part) {
    return Json{{"title", translate_title(part.title, chip.vocabulary())},
                {"block", part.block},
                {"in", group_json(part.in)},
                {"box", group_json(part.box)},
                {"out", group_json(part.out)},
                {"gauges", list_json(part.gauges, field_json)}};
  };
  const ChartParts& parts = memory_chart_parts();
  return {{"core", list_json(parts.core, part_json)},
          {"caches", list_json(parts.caches, part_json)},
          {"memory", list_json(parts.memory, part_json)}};
}

Json workload_json(const IndexEntry& entry) {
  const WorkloadReport& workload = entry.report;
  Json blocks = Json::array();
  Json about = Json::object();
  for (const ReportBlock& block : workload.blocks) {
    Json tables = Json::array();
    for (const ReportTable& table : block.tables) {
      for (const ReportRow& row : table.rows) {
        const QuantityInfo& quantity = workload.quantities[row.quantity];
        if (about.contains(quantity.key)) continue;
        about[quantity.key] = {{"text", quantity.about}, {"caveat", quantity.caveat}};
      }
      if (table.per_channel) continue;
      const bool has_ids = !table.rows.front().id.empty();
      tables.push_back({{"id", has_ids ? table.id : ""}, {"title", table.title}});
    }
    if (tables.empty()) continue;
    blocks.push_back(
        {{"id", block.id}, {"alias", block.alias}, {"title", block.title}, {"tables", tables}});
  }
  return {{"name", workload.name},
          {"gpus", entry.gpus},
          {"kernel_count", workload.kernel_count},
          {"dispatch_count", workload.dispatch_count},
          {"total_ns", workload.total_ns},
          {"has_channels", entry.has_channels()},
          {"has_timeline", workload.timeline.has_value()},
          {"has_samples", workload.pc_samples.has_value()},
          {"diagram", entry.chip == nullptr ? Json() : diagram_json(*entry.chip)},
          {"blocks", workload.has_counters ? std::move(blocks) : Json::array()},
          {"about", std::move(about)}};
}

Json unit_json(const UnitLoad& unit) {
  return {{"label", unit.label},
          {"percent", unit.percent},
          {"missing", or_null(to_string(unit.missing))},
          {"detail", unit.detail}};
}

Json wording_json(const std::optional<Verdict>& verdict) {
  if (!verdict) return {};
  return {
      {"summary", verdict->summary},
      {"names_a_limit", verdict->names_a_limit()},
      {"units", list_json(verdict->units, unit_json)},
      {"facts", list_json(verdict->facts,
                          [](const auto& fact) { return Json::array({fact.first, fact.second}); })},
      {"gains", list_json(verdict->findings, gain_text)}};
}

Json dispatch_json(const WorkloadReport& workload, const DispatchReport& dispatch) {
  const auto known = [](int64_t value) { return value == kUnknown ? Json() : Json(value); };
  const KernelReport& kernel = workload.kernels[dispatch.kernel];
  return {{"id", dispatch.id},
          {"kernel", kernel.short_name},
          {"index", kernel.index},
          {"gpu", known(dispatch.gpu)},
          {"rank", or_null(dispatch.rank)},
          {"grid", known(dispatch.launch.grid)},
          {"workgroup", known(dispatch.launch.workgroup)},
          {"duration_ns", dispatch.duration}};
}

}  // namespace

bool IndexEntry::has_channels() const {
  return std::ranges::any_of(report.quantities,
                             [](const QuantityInfo& one) { return one.channel.has_value(); });
}

std::string index_answer(std::span<const IndexEntry> workloads, const Query& start, Scope scope) {
  return json_text({{"scope", scope == Scope::kWhole ? "whole" : "roofline"},
                    {"workloads", list_json(workloads, workload_json)},
                    {"filters", filters_of(start).parameters},
                    {"normalizations", list_json(kNormalizations, &Normalization::name)}});
}

std::string kernels_answer(WorkloadReport workload) {
  size_t selected_dispatches = 0;
  for (const KernelReport& kernel : workload.kernels) selected_dispatches += kernel.dispatches;
  Json extras = {{"selected_entries", workload.kernels.size()},
                 {"selected_dispatches", selected_dispatches},
                 {"notes", notes_json(own_notes(workload))},
                 {"dispatches", list_json(workload.dispatches, [&](const DispatchReport& one) {
                    return dispatch_json(workload, one);
                  })}};
  workload.dispatches.clear();
  workload.blocks.clear();
  std::erase_if(workload.kernels, [](const KernelReport& one) { return !one.is_measured(); });
  if (workload.pc_samples) drop_unlisted(workload.pc_samples->kernels, workload);

  std::vector<PlottedKernel> plotted;
  Json entries = Json::array();
  for (const KernelReport& kernel : workload.kernels) {
    plotted.push_back({kernel.id, kernel.label(), &kernel});
    entries.push_back(
        {{"id", kernel.id}, {"label", kernel.label()}, {"wording", wording_json(kernel.verdict)}});
  }
  extras["entries"] = std::move(entries);
  extras["plots"] = roofline_plots_json(plotted, workload.roofs);
  return with_report(extras, report_answer(std::move(workload), kNormalizations.front()));
}

std::string report_answer(WorkloadReport workload, const Normalization& normalization) {
  Report report{.normalization = std::string(normalization.name)};
  report.workloads.push_back(std::move(workload));
  return printed_json(report);
}

std::string channels_answer(const WorkloadReport& workload) {
  std::map<std::string_view, size_t> place_of_key;
  Json series = Json::array();
  for (const ReportRow* row : workload.rows()) {
    const QuantityInfo& quantity = workload.quantities[row->quantity];
    if (!quantity.channel) continue;
    const auto [place, added] = place_of_key.try_emplace(quantity.key, series.size());
    if (added) {
      series.push_back({{"key", quantity.key}, {"name", quantity.name}, {"unit", quantity.unit}});
    }
    series[place->second]["values"].push_back(
        workload.kernels.front().measurements[row->quantity].value);
  }
  return json_text(series);
}

std::string comparison_answer(Comparison comparison, size_t top) {
  Json extras = {{"selected_pairs", comparison.pairs.size()},
                 {"unmatched", comparison.unmatched.size()},
                 {"pairs", Json::array()}};
  keep_first(comparison.kernels, top);
  keep_first(comparison.pairs, top);
  keep_first(comparison.unmatched, top);
  std::vector<PlottedKernel> plotted;
  for (const KernelPair& pair : comparison.pairs) {
    const auto [before, after] = pair.kernel;
    plotted.push_back({std::to_string(after->index), pair.title(), after, before});
    extras["pairs"].push_back(
        {{"label", pair.title()}, {"before", before->index}, {"after", after->index}});
  }
  extras["plots"] = roofline_plots_json(plotted, comparison.workload.after->roofs,
                                        comparison.workload.before->roofs);
  return with_report(extras, printed_json(comparison));
}

std::string sides_answer(const Comparison& comparison) { return printed_json(comparison); }

}  // namespace ridge
