#pragma once

#include <string>
#include <string_view>

#include "numerics/files/dump.h"

namespace ridge::numerics {

bool is_safetensors(std::string_view file);

/// Points into `file`. `name` may be empty if it has only one tensor.
Dump read_safetensors(std::string_view file, const std::string& name);

}  // namespace ridge::numerics
