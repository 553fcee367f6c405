#include "import/raw_json_fields.h"

#include <charconv>

#include "base/text.h"

namespace ridge {
namespace {

void store_extent(JsonPath& path, Extent& extent) {
  store_integer(path["x"], extent[0]);
  store_integer(path["y"], extent[1]);
  store_integer(path["z"], extent[2]);
}

}  // namespace

void store_integer(JsonPath& path, int64_t& field) {
  path.on_value = [&field](std::string_view text) { field = to_integer(text).value_or(kUnknown); };
}

void store_text(JsonPath& path, std::string& field) {
  path.on_value = [&field](std::string_view text) { field = text; };
}

void store_handle(JsonPath& path, int64_t& field) {
  path["handle"].on_value = [&field](std::string_view text) {
    uint64_t bits = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), bits);
    field = error == std::errc() && end == text.end() ? static_cast<int64_t>(bits) : kUnknown;
  };
}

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

}  // namespace ridge
