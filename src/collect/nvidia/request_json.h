#pragma once

#include <nlohmann/json.hpp>

#include "collect/nvidia/request.h"

namespace ridge {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IdRange, first, last)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchFilter, kernels, excluded, launches)

}  // namespace ridge

/// A Request travels as JSON. This is apart from request.h because it is slow to compile.
namespace ridge::nvidia::protocol {

inline constexpr char kRequestFile[] = "request.json";

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, groups, method, pass, filter, timeline)

}  // namespace ridge::nvidia::protocol
