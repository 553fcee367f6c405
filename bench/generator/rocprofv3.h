#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/file.h"
#include "base/json.h"
#include "data_set.h"

namespace ridge::bench {

// The files of rocprofv3, which has a folder for each pass.

void write_raw_csv(const DataSet& data, const fs::path& folder);
void write_raw_json(const DataSet& data, const fs::path& folder);
void write_rocpd(const DataSet& data, const fs::path& folder);

// What the three formats share.

inline constexpr int kAgent = 2;
inline constexpr int kProcess = 4242;

/// Makes the pass's folder, and returns the path of a file in it.
fs::path raw_file_path(const fs::path& folder, const DataSet::Pass& pass, std::string_view ending);

json::object agent_properties(const Device& device);
void write_agent_info(const Device& device, const fs::path& path);

/// All of a process that precedes its records.
json::object json_preamble(const DataSet& data, const DataSet::Pass& pass);
std::string json_dispatch_info(const DataSet& data, size_t dispatch);

struct InstanceValue {
  size_t counter = 0;
  uint64_t value = 0;
};

/// A dispatch's values before they are summed: an SQ counter has one for each shader engine.
std::vector<InstanceValue> instance_values(const DataSet& data, size_t dispatch,
                                           const DataSet::Pass& pass);

}  // namespace ridge::bench
