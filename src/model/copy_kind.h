#pragma once

#include <string_view>

#include "model/timeline.h"

namespace ridge::inline model {

/// This names the direction of a copy as rocprofv3 does after "MEMORY_COPY_": "HOST_TO_DEVICE".
std::string_view copy_kind_name(Timeline::CopyKind kind);
/// Finds the kind that a name ends with, whatever its prefix.
Timeline::CopyKind copy_kind_named(std::string_view name);

}  // namespace ridge::inline model
