#include "output/json/resources_json.h"

#include <array>
#include <utility>

#include "base/parallel.h"
#include "output/json/compiled_json.h"

namespace ridge {
namespace {

constexpr auto kLimiterKeys = std::to_array<std::string_view>(
    {"registers", "reserved_registers", "sgprs", "lds", "workgroup_size"});

Json count_json(int64_t count) { return count == kUnknown ? Json() : Json(count); }

Json occupancy_json(const Occupancy& occupancy) {
  Json limiters = Json::array();
  for (const Limiter limiter : occupancy.limiters) {
    limiters.push_back(kLimiterKeys.at(static_cast<size_t>(limiter)));
  }
  Json json;
  json["workgroup_size"] = occupancy.workgroup_size;
  json["workgroup_size_assumed"] = occupancy.size_is_assumed;
  json["workgroups_per_cu"] = occupancy.workgroups;
  json["waves_per_cu"] = occupancy.waves;
  json["waves_per_simd"] = occupancy.waves_per_simd;
  json["percent"] = occupancy.percent;
  json["limiters"] = std::move(limiters);
  json["next_registers"] = or_null(occupancy.next_registers);
  json["next_lds_bytes"] = or_null(occupancy.next_lds);
  return json;
}

Json kernel_json(const KernelResources* kernel) {
  if (kernel == nullptr) return nullptr;
  Json json = compiled_json(kernel->compiled);
  json["name"] = kernel->name;
  json["short_name"] = kernel->short_name;
  json["file"] = or_null(kernel->compiled.file);
  json["copies"] = kernel->copies;
  json["vgprs"] = kernel->vgprs.count;
  json["vgprs_exact"] = kernel->vgprs.is_exact;
  json["allocated_registers"] = or_null(kernel->allocated_registers);
  json["occupancy"] = kernel->occupancy ? occupancy_json(*kernel->occupancy) : Json();
  json["occupancy_missing"] = or_null(kernel->occupancy_missing);
  return json;
}

Json file_json(const ResourceReport& report) {
  Json targets = Json::array();
  for (const TargetSummary& summary : report.targets) {
    targets.push_back({{"target", summary.target},
                       {"kernels", summary.kernels},
                       {"spilling", summary.spilling},
                       {"with_scratch", summary.with_scratch},
                       {"under_half_occupancy", or_null(summary.under_half_occupancy)}});
  }
  return {{"path", report.path},
          {"dynamic_lds_bytes", report.dynamic_lds},
          {"notes", notes_json(report.notes)},
          {"targets", targets}};
}

/// Writes `head` with one more field, a list that has an item on each line and is never whole in
/// memory.
void write_with_list(Json head, std::string_view key, size_t count,
                     const std::function<Json(size_t)>& item, File& out) {
  constexpr size_t kBatch = 256;
  constexpr std::string_view kEnd = "]}";
  head[std::string(key)] = Json::array();
  const std::string start = json_text(head);
  out.write(std::string_view(start).substr(0, start.size() - kEnd.size()));
  const auto batch_text = [&](size_t batch) {
    std::string text;
    for (size_t i = batch * kBatch; i < std::min(count, (batch + 1) * kBatch); ++i) {
      text.append(i == 0 ? "\n" : ",\n").append(json_text(item(i)));
    }
    return text;
  };
  parallel_in_order((count + kBatch - 1) / kBatch, batch_text,
                    [&](const std::string& text) { out.write(text); });
  out.write(std::string(kEnd) + '\n');
}

}  // namespace

Json compiled_json(const CompiledKernel& kernel) {
  Json json;
  json["symbol"] = kernel.symbol;
  json["arch"] = arch_of(kernel.target);
  json["target"] = kernel.target;
  json["vector_registers"] = kernel.vector_registers;
  json["agprs"] = count_json(kernel.agprs);
  json["sgprs"] = kernel.sgprs;
  json["lds_bytes"] = kernel.lds;
  json["scratch_bytes"] = kernel.scratch;
  json["dynamic_stack"] = kernel.dynamic_stack;
  json["vgpr_spills"] = count_json(kernel.vgpr_spills);
  json["sgpr_spills"] = count_json(kernel.sgpr_spills);
  json["wave_size"] = kernel.wave_size;
  json["max_workgroup_size"] = kernel.max_workgroup;
  return json;
}

void write_json(const ResourceReport& report, File& out) {
  Json head = {{"schema", kJsonSchema}};
  head.update(file_json(report));
  const auto kernel = [&](size_t i) { return kernel_json(&report.kernels[i]); };
  write_with_list(std::move(head), "kernels", report.kernels.size(), kernel, out);
}

void write_json(const ResourceDifference& difference, File& out) {
  const auto change_json = [&](size_t i) -> Json {
    const ResourceChange& change = difference.changes[i];
    return {{"outcome", to_string(change.outcome)},
            {"before", kernel_json(change.before)},
            {"after", kernel_json(change.after)}};
  };
  write_with_list({{"schema", kJsonSchema},
                   {"before", file_json(difference.before)},
                   {"after", file_json(difference.after)},
                   {"unchanged", difference.unchanged}},
                  "changes", difference.changes.size(), change_json, out);
}

}  // namespace ridge
