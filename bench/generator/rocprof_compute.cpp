#include "rocprof_compute.h"

#include <fmt/format.h>

#include "import/rocprof_compute/sysinfo.h"

namespace ridge::bench {
namespace {

constexpr std::string_view kDispatchColumns =
    "GPU_ID,Dispatch_ID,Grid_Size,Workgroup_Size,LDS_Per_Workgroup,Scratch_Per_Workitem,Arch_VGPR,"
    "Accum_VGPR,SGPR,Kernel_Name,Start_Timestamp,End_Timestamp";

std::string dispatch_cells(const DataSet& data, size_t dispatch, const DataSet::Pass& pass) {
  const Launch& launch = data.launch();
  const auto [start, end] = data.times(dispatch, pass);
  return fmt::format(R"(0,{},{},{},{},{},{},{},{},"{}",{},{})", dispatch, launch.grid,
                     launch.workgroup, launch.lds, launch.scratch, launch.vgprs, launch.agprs,
                     launch.sgprs, DataSet::kernel_name(data.kernel_of(dispatch)), start, end);
}

void write_wide_file(const DataSet& data, const DataSet::Pass& pass, const fs::path& path) {
  std::string header(kDispatchColumns);
  for (const size_t counter : pass.counters) {
    header += ',' + (pass.level.empty() ? data.counter_name(counter) : "SQ_ACCUM_PREV_HIRES");
  }
  File file = File::create(path);
  file.write(header + '\n');
  data.write_each_dispatch(file, [&](size_t dispatch, std::string& text) {
    text += dispatch_cells(data, dispatch, pass);
    for (const size_t counter : pass.counters) {
      text.append(",").append(fmt::format_int(data.value(dispatch, counter)).c_str());
    }
    text += '\n';
  });
}

File start_long_file(const fs::path& path) {
  File file = File::create(path);
  file.write(fmt::format("{},Kernel_ID,Counter_Name,Counter_Value\n", kDispatchColumns));
  return file;
}

void write_long_rows(const DataSet& data, const DataSet::Pass& pass, File& file) {
  data.write_each_dispatch(file, [&](size_t dispatch, std::string& text) {
    const std::string cells =
        fmt::format("{},{},", dispatch_cells(data, dispatch, pass), data.kernel_of(dispatch));
    for (const size_t counter : pass.counters) {
      text.append(cells).append(data.counter_name(counter)).append(",");
      text.append(fmt::format_int(data.value(dispatch, counter)).c_str()).append(".0\n");
    }
  });
}

void describe_long_workload(const DataSet& data, const fs::path& folder) {
  import::write_device(data.device(), folder);
  // Without this, rocprof-compute takes the layout to be wide.
  write_file(folder / "profiling_config.yaml", "format_rocprof_output: rocpd\n");
}

}  // namespace

void write_wide(const DataSet& data, const fs::path& folder) {
  import::write_device(data.device(), folder);
  DataSet::Pass merged;
  for (const DataSet::Pass& pass : data.passes()) {
    if (pass.level.empty()) {
      merged.counters.insert(merged.counters.end(), pass.counters.begin(), pass.counters.end());
    } else {
      write_wide_file(data, pass, folder / (pass.level + ".csv"));
    }
  }
  write_wide_file(data, merged, folder / "pmc_perf.csv");
}

void write_long(const DataSet& data, const fs::path& folder) {
  describe_long_workload(data, folder);
  File file = start_long_file(folder / "pmc_perf.csv");
  for (const DataSet::Pass& pass : data.passes()) write_long_rows(data, pass, file);
}

void write_passes(const DataSet& data, const fs::path& folder) {
  describe_long_workload(data, folder);
  for (const DataSet::Pass& pass : data.passes()) {
    const std::string name =
        pass.level.empty() ? std::to_string(pass.number) : data.counter_name(pass.counters[0]);
    File file = start_long_file(folder / fmt::format("results_pmc_perf_{}.csv", name));
    write_long_rows(data, pass, file);
  }
}

}  // namespace ridge::bench
