#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "import/rocprofv3/raw_file.h"
#include "import/rocprofv3/raw_json_fields.h"
#include "import/trace/trace_json.h"

namespace ridge::import {
namespace {

/// ROCPROFILER_AGENT_TYPE_GPU.
constexpr std::string_view kGpuType = "2";

/// rocprofv3 describes a process's agents, counters and kernels before its records, so one pass
/// over the text is enough. Each object's members are gathered, in any order, and used at its end.
class JsonFileReader {
 public:
  JsonFileReader(const fs::path& path, const ReadContext& context)
      : path_(path), monitor_(context.monitor), builder_(path, context) {}

  RawFile read() && {
    JsonPath root;
    JsonPath& process = root["rocprofiler-sdk-tool"];
    store_integer(process["metadata"]["pid"], process_.id);
    follow_agents(process["agents"]);
    follow_counters(process["counters"]);
    follow_kernels(process["kernel_symbols"]);
    follow_counter_records(process["callback_records"]["counter_collection"]);
    traces_.follow(process);
    process.on_object = [this] {
      process_ = {};
      counters_.clear();
      traces_.end_process();
    };

    const bool is_whole = read_json(path_, root, [this](uint64_t file_bytes) {
      builder_.report_progress(file_bytes);
      monitor_.advance(traces_.growth());
    });
    std::set<std::string> sampled_code = traces_.sampled_code();
    Run trace = std::move(traces_).finish(path_.filename());
    RawFile file = std::move(builder_).finish();
    file.sampled_code = std::move(sampled_code);
    file.trace = std::move(trace);
    if (!is_whole) note_cut_short(file, path_);
    return file;
  }

 private:
  void follow_agents(JsonPath& path) {
    store_handle(path["id"], agent_.id);
    path.on_other_member = [this](std::string_view key, std::string_view text) {
      agent_.properties.emplace(key, text);
    };
    path.on_object = [this] {
      const auto property = [this](std::string_view name) {
        return agent_.properties[std::string(name)];
      };
      if (property("type") == kGpuType) {
        const int64_t node = to_integer(property("node_id")).value_or(0);
        builder_.add_gpu(agent_.id, to_integer(property("logical_node_id")).value_or(node),
                         device_from_agent(property, path_.filename()));
      }
      agent_ = {};
    };
  }

  void follow_counters(JsonPath& path) {
    store_handle(path["id"], counter_.id);
    store_text(path["name"], counter_.name);
    path.on_object = [this] {
      counters_.emplace(counter_.id, builder_.counter(counter_.name));
      counter_ = {};
    };
  }

  void follow_kernels(JsonPath& path) {
    store_integer(path["kernel_id"], kernel_.id);
    store_text(path["formatted_kernel_name"], kernel_.symbol.name);
    store_integer(path["arch_vgpr_count"], kernel_.symbol.vgprs);
    store_integer(path["accum_vgpr_count"], kernel_.symbol.agprs);
    store_integer(path["sgpr_count"], kernel_.symbol.sgprs);
    path.on_object = [this] {
      // The list is indexed by id, and fills its gaps with kernel 0.
      if (kernel_.id > 0) process_.kernels.emplace(kernel_.id, std::move(kernel_.symbol));
      kernel_ = {};
    };
  }

  void follow_counter_records(JsonPath& path) {
    JsonPath& instance = path["records"];
    instance.is_frequent = true;
    store_handle(instance["counter_id"], instance_.counter);
    instance["value"].on_value = [this](std::string_view text) {
      instance_.value = to_double(text).value_or(kAbsent);
    };
    instance.on_object = [this] {
      builder_.add_value(builder_.look_up(counters_, instance_.counter, "counter"),
                         instance_.value);
      instance_ = {};
    };

    store_dispatch(path["dispatch_data"], dispatch_);
    path.on_object = [this] {
      dispatch_.process = process_.id;
      builder_.add_dispatch(dispatch_,
                            builder_.look_up(process_.kernels, dispatch_.kernel, "kernel"));
      dispatch_ = {};
    };
  }

  const fs::path& path_;
  ReadMonitor& monitor_;
  RawFileBuilder builder_;
  JsonProcess process_;
  std::unordered_map<int64_t, RawFileBuilder::CounterSlot> counters_;
  JsonTraceReader traces_{builder_, process_};

  // The objects being gathered.
  struct {
    int64_t id = kUnknown;
    StringMap<std::string> properties;
  } agent_;
  struct {
    int64_t id = kUnknown;
    std::string name;
  } counter_;
  struct {
    int64_t id = kUnknown;
    KernelSymbol symbol;
  } kernel_;
  struct {
    int64_t counter = kUnknown;
    double value = kAbsent;
  } instance_;
  RawDispatch dispatch_;
};

}  // namespace

RawFile read_raw_json(const fs::path& path, const ReadContext& context) {
  return JsonFileReader(path, context).read();
}

}  // namespace ridge::import
