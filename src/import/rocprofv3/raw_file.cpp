#include "import/rocprofv3/raw_file.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "import/csv/reader.h"
#include "import/runs/run_merging.h"

namespace ridge::import {
namespace {

constexpr auto kFactOfProperty = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"device_id", "chip_id"},
    {"cu_count", "compute_units"},
    {"num_xcc", "xcds"},
    {"num_shader_banks", "shader_engines"},
    {"simd_per_cu", "simds_per_cu"},
    {"wave_front_size", "wave_size"},
    {"max_waves_per_cu", "max_waves_per_cu"},
    {"workgroup_max_size", "max_workgroup_size"},
    {"max_engine_clk_fcompute", "clock_mhz"},
});

}  // namespace

void note_cut_short(RawFile& file, const fs::path& path) {
  if (file.runs.empty() && (!file.trace || count_samples(*file.trace) == 0)) {
    throw InputError("{} is cut short, before its first dispatch", path.native());
  }
  Run& run = file.runs.empty() ? *file.trace : file.runs.front();
  run.notes.push_back(
      {NoteCode::file_cut_short,
       fmt::format("{} is cut short. The records before the cut were read, with {}.", run.name,
                   count_of(count_samples(run), "dispatch"))});
}

bool is_cut_short(const RawFile& file) {
  const auto is_cut = [](const Run& run) { return has_note(run.notes, NoteCode::file_cut_short); };
  return std::ranges::any_of(file.runs, is_cut) || (file.trace && is_cut(*file.trace));
}

Agents read_agent_info(const fs::path& path) {
  CsvReader reader(path, {"Cu_Count"});
  Agents agents;
  for (const std::vector<std::string>& row : reader.read_small()) {
    const auto property = [&](std::string_view name) {
      const auto column = reader.find_column({name});
      return column ? row[*column] : "";
    };
    if (to_upper(property("agent_type")) != "GPU") continue;
    const int64_t node = to_integer(property("node_id")).value_or(0);
    agents[to_integer(property("logical_node_id")).value_or(node)] =
        device_from_agent(property, reader.name());
  }
  return agents;
}

Device device_from_agent(const std::function<std::string(std::string_view name)>& property,
                         std::string source) {
  Device device{.source = std::move(source), .arch = to_lower(property("name"))};
  if (std::string product = property("product_name"); product != "unknown") {
    device.model = std::move(product);
  }
  for (const auto& [name, fact] : kFactOfProperty) {
    if (const auto value = to_double(property(name)); value > 0) device.facts.emplace(fact, *value);
  }
  return device;
}

}  // namespace ridge::import
