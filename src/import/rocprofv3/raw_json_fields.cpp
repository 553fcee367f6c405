#include "import/rocprofv3/raw_json_fields.h"

#include <charconv>
#include <limits>

#include "base/text.h"

namespace ridge::import {
namespace {

/// A trace has many millions, nearly all too short to overflow.
int64_t count_in(std::string_view text) {
  if (text.empty() || text.size() > std::numeric_limits<int64_t>::digits10) {
    return to_integer(text).value_or(kUnknown);
  }
  int64_t count = 0;
  for (const char digit : text) {
    if (!is_digit(digit)) return kUnknown;
    count = count * 10 + (digit - '0');
  }
  return count;
}

void store_extent(JsonPath& path, Extent& extent) {
  store_integer(path["x"], extent[0]);
  store_integer(path["y"], extent[1]);
  store_integer(path["z"], extent[2]);
}

}  // namespace

void store_integer(JsonPath& path, int64_t& field) {
  path.on_value = [&field](std::string_view text) { field = count_in(text); };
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

}  // namespace ridge::import
