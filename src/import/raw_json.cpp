#include "import/raw_json.h"

#include <charconv>
#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "import/json/reader.h"
#include "import/raw_file_builder.h"

namespace ridge {
namespace {

/// ROCPROFILER_AGENT_TYPE_GPU.
constexpr std::string_view kGpuType = "2";

void store_integer(JsonPath& path, int64_t& field) {
  path.on_value = [&field](std::string_view text) { field = to_integer(text).value_or(kUnknown); };
}

/// A handle may use all 64 bits. Only equality matters, so it may come out negative.
void store_handle(JsonPath& path, int64_t& field) {
  path["handle"].on_value = [&field](std::string_view text) {
    uint64_t bits = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), bits);
    field = error == std::errc() && end == text.end() ? static_cast<int64_t>(bits) : kUnknown;
  };
}

void store_text(JsonPath& path, std::string& field) {
  path.on_value = [&field](std::string_view text) { field = text; };
}

void store_extent(JsonPath& path, RawDispatch::Extent& extent) {
  store_integer(path["x"], extent[0]);
  store_integer(path["y"], extent[1]);
  store_integer(path["z"], extent[2]);
}

/// The part that counter records and the records of a kernel trace have in common.
void store_dispatch(JsonPath& path, RawDispatch& dispatch) {
  store_integer(path["start_timestamp"], dispatch.start);
  store_integer(path["end_timestamp"], dispatch.end);
  JsonPath& info = path["dispatch_info"];
  store_integer(info["dispatch_id"], dispatch.id);
  store_handle(info["agent_id"], dispatch.agent);
  store_integer(info["kernel_id"], dispatch.kernel);
  store_integer(info["group_segment_size"], dispatch.lds);
  store_integer(info["private_segment_size"], dispatch.scratch);
  store_extent(info["grid_size"], dispatch.grid);
  store_extent(info["workgroup_size"], dispatch.workgroup);
}

/// rocprofv3 describes a process's agents, counters and kernels before its records, so one pass
/// over the text is enough. Each object's members are gathered, in any order, and used at its end.
class JsonFileReader {
 public:
  JsonFileReader(const fs::path& path, const ReadContext& context)
      : path_(path), builder_(path, context) {}

  RawFile read() && {
    JsonPath root;
    JsonPath& process = root["rocprofiler-sdk-tool"];
    store_integer(process["metadata"]["pid"], process_.id);
    follow_agents(process["agents"]);
    follow_counters(process["counters"]);
    follow_kernels(process["kernel_symbols"]);
    follow_counter_records(process["callback_records"]["counter_collection"]);
    process.on_object = [this] { process_ = {}; };

    read_json(path_, root, [this](uint64_t file_bytes) { builder_.report_progress(file_bytes); });
    return std::move(builder_).finish();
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
      process_.counters.emplace(counter_.id, builder_.counter(counter_.name));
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
    store_handle(instance["counter_id"], instance_.counter);
    instance["value"].on_value = [this](std::string_view text) {
      instance_.value = to_double(text);
    };
    instance.on_object = [this] {
      builder_.add_value(builder_.look_up(process_.counters, instance_.counter, "counter"),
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
  RawFileBuilder builder_;

  // The objects being gathered.
  struct {
    int64_t id = 0;
    std::unordered_map<int64_t, RawFileBuilder::CounterSlot> counters;
    std::unordered_map<int64_t, KernelSymbol> kernels;
  } process_;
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
    std::optional<double> value;
  } instance_;
  RawDispatch dispatch_;
};

}  // namespace

RawFile read_raw_json(const fs::path& path, const ReadContext& context) {
  return JsonFileReader(path, context).read();
}

}  // namespace ridge
