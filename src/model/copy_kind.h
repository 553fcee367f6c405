#pragma once

#include <string_view>

#include "model/timeline.h"

namespace ridge::inline model {

/// "HOST_TO_DEVICE", which rocprofv3 writes after "MEMORY_COPY_".
std::string_view copy_kind_name(Timeline::CopyKind kind);
/// Takes a name with any prefix.
Timeline::CopyKind copy_kind_named(std::string_view name);

}  // namespace ridge::inline model
