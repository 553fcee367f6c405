#pragma once

#include <string_view>

#include "numerics/files/dump.h"

namespace ridge::numerics {

bool is_npy(std::string_view file);

/// Points into `file`, unless the order of bytes or axes made a copy necessary.
Dump read_npy(std::string_view file);

}  // namespace ridge::numerics
