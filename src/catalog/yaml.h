#pragma once

#include <nlohmann/json_fwd.hpp>

#include "base/file.h"

namespace ridge {

/// A YAML file as JSON in which every scalar is a string. The build converts data/ with this too,
/// because parsing YAML at start-up would take longer than analysing a small workload.
nlohmann::ordered_json read_yaml(const fs::path& path);

}  // namespace ridge
