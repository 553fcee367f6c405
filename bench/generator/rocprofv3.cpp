#include "rocprofv3.h"

#include <fmt/compile.h>

#include <array>
#include <iterator>

#include "base/csv_text.h"

namespace ridge::bench {
namespace {

constexpr auto kFactOfAgentProperty = std::to_array<std::pair<const char*, const char*>>({
    {"device_id", "chip_id"},
    {"cu_count", "compute_units"},
    {"num_xcc", "xcds"},
    {"num_shader_banks", "shader_engines"},
    {"simd_per_cu", "simds_per_cu"},
    {"wave_front_size", "wave_size"},
    {"max_waves_per_cu", "max_waves_per_cu"},
    {"max_engine_clk_fcompute", "clock_mhz"},
});

void append_csv_rows(const DataSet& data, size_t dispatch, const DataSet::Pass& pass,
                     std::string& text) {
  const Launch& launch = data.launch();
  const size_t kernel = data.kernel_of(dispatch);
  const std::string before = fmt::format(
      R"({0},{0},"Agent {1}",1,{2},{2},{3},{4},"{5}",{6},{7},{8},{9},{10},{11})", dispatch + 1,
      kAgent, kProcess, launch.grid, kernel + 1, DataSet::kernel_name(kernel), launch.workgroup,
      launch.lds, launch.scratch, launch.vgprs, launch.agprs, launch.sgprs);
  const auto [start, end] = data.times(dispatch, pass);
  for (const size_t counter : pass.counters) {
    const uint64_t value = data.value(dispatch, counter);
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("{},\"{}\",{}{},{},{}\n"), before,
                   data.counter_name(counter), value, value == 0 ? ".00000000e+00" : ".000000",
                   start, end);
  }
}

void append_json_record(const DataSet& data, size_t dispatch, const DataSet::Pass& pass,
                        std::string& text) {
  const auto [start, end] = data.times(dispatch, pass);
  const auto out = std::back_inserter(text);
  fmt::format_to(
      out,
      R"({}{{"thread_id":{},"dispatch_data":{{"correlation_id":{{"internal":{},"external":0}},)"
      R"("start_timestamp":{},"end_timestamp":{},"dispatch_info":{}}},"records":[)",
      dispatch == 0 ? "" : ",", kProcess, dispatch + 1, start, end,
      json_dispatch_info(data, dispatch));
  for (const auto [counter, value] : instance_values(data, dispatch, pass)) {
    fmt::format_to(out, FMT_COMPILE(R"({{"counter_id":{{"handle":{}}},"value":{}.0}},)"), counter,
                   value);
  }
  text.back() = ']';
  text += R"(,"stream_id":{"handle":0}})";
}

}  // namespace

fs::path raw_file_path(const fs::path& folder, const DataSet::Pass& pass, std::string_view ending) {
  const fs::path pass_folder = folder / fmt::format("pmc_{}", pass.number + 1);
  fs::create_directories(pass_folder);
  return pass_folder / fmt::format("synthetic_{}", ending);
}

void write_agent_info(const Device& device, const fs::path& path) {
  CsvText header;
  CsvText row;
  header.cell("agent_type");
  row.cell("GPU");
  for (const auto& [name, value] : agent_properties(device)) {
    header.cell(name);
    row.cell(value.is_string() ? std::string(value.get_string()) : json_text(value));
  }
  write_file(path, header.text() + '\n' + row.text() + '\n');
}

json::object json_preamble(const DataSet& data, const DataSet::Pass& pass) {
  constexpr int kGpuType = 2;
  json::object agent = agent_properties(data.device());
  agent.insert({{"id", {{"handle", kAgent}}}, {"type", kGpuType}});
  json::object process = {{"metadata", {{"pid", kProcess}, {"command", json::array{"synthetic"}}}},
                          {"agents", json::array(1, agent)},
                          {"counters", json::array()},
                          {"kernel_symbols", json::array()}};
  for (const size_t counter : pass.counters) {
    process["counters"].as_array().push_back({{"agent_id", {{"handle", kAgent}}},
                                              {"id", {{"handle", counter}}},
                                              {"name", data.counter_name(counter)}});
  }
  for (size_t kernel = 0; kernel < data.size().kernels; ++kernel) {
    process["kernel_symbols"].as_array().push_back(
        {{"kernel_id", kernel + 1},
         {"sgpr_count", data.launch().sgprs},
         {"arch_vgpr_count", data.launch().vgprs},
         {"accum_vgpr_count", data.launch().agprs},
         {"formatted_kernel_name", DataSet::kernel_name(kernel)}});
  }
  return process;
}

std::string json_dispatch_info(const DataSet& data, size_t dispatch) {
  const Launch& launch = data.launch();
  return fmt::format(
      R"({{"size":72,"agent_id":{{"handle":{}}},"queue_id":{{"handle":1}},"kernel_id":{},)"
      R"("dispatch_id":{},"private_segment_size":{},"group_segment_size":{},)"
      R"("workgroup_size":{{"x":{},"y":1,"z":1}},"grid_size":{{"x":{},"y":1,"z":1}}}})",
      kAgent, data.kernel_of(dispatch) + 1, dispatch + 1, launch.scratch, launch.lds,
      launch.workgroup, launch.grid);
}

json::object agent_properties(const Device& device) {
  json::object properties = {{"node_id", kAgent},
                             {"logical_node_id", kAgent},
                             {"name", device.arch},
                             {"product_name", device.model}};
  for (const auto& [property, fact] : kFactOfAgentProperty) {
    properties[property] = static_cast<int64_t>(find_fact(device.facts, fact).value_or(0));
  }
  return properties;
}

std::vector<InstanceValue> instance_values(const DataSet& data, size_t dispatch,
                                           const DataSet::Pass& pass) {
  const auto engines =
      static_cast<uint64_t>(find_fact(data.device().facts, "shader_engines").value_or(1));
  std::vector<InstanceValue> values;
  for (const size_t counter : pass.counters) {
    const uint64_t total = data.value(dispatch, counter);
    const uint64_t instances = data.counter_name(counter).starts_with("SQ_") ? engines : 1;
    for (uint64_t i = 0; i < instances; ++i) values.push_back({counter, (total + i) / instances});
  }
  return values;
}

void write_raw_csv(const DataSet& data, const fs::path& folder) {
  for (const DataSet::Pass& pass : data.passes()) {
    write_agent_info(data.device(), raw_file_path(folder, pass, "agent_info.csv"));
    File file = File::create(raw_file_path(folder, pass, "counter_collection.csv"));
    file.write(R"("Correlation_Id","Dispatch_Id","Agent_Id","Queue_Id","Process_Id","Thread_Id",)"
               R"("Grid_Size","Kernel_Id","Kernel_Name","Workgroup_Size","LDS_Block_Size",)"
               R"("Scratch_Size","VGPR_Count","Accum_VGPR_Count","SGPR_Count","Counter_Name",)"
               R"("Counter_Value","Start_Timestamp","End_Timestamp")"
               "\n");
    data.write_each_dispatch(file, [&](size_t dispatch, std::string& text) {
      append_csv_rows(data, dispatch, pass, text);
    });
  }
}

void write_raw_json(const DataSet& data, const fs::path& folder) {
  for (const DataSet::Pass& pass : data.passes()) {
    std::string process = json_text(json_preamble(data, pass));
    process.pop_back();  // Its closing brace comes after the records.
    File file = File::create(raw_file_path(folder, pass, "results.json"));
    file.write(R"({"rocprofiler-sdk-tool":[)" + process +
               R"(,"callback_records":{"counter_collection":[)");
    data.write_each_dispatch(file, [&](size_t dispatch, std::string& text) {
      append_json_record(data, dispatch, pass, text);
    });
    file.write("]}}]}");
    file.flush();
  }
}

}  // namespace ridge::bench
