#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "base/io/compression.h"

namespace ridge::import {

/// This streams a file: `use` gets one block of the content after another, and the count of the
/// file's own bytes so far. Meanwhile another core reads and unpacks the next ones.
void for_each_block(ByteSource& source,
                    const std::function<void(std::string_view block, uint64_t position)>& use);

}  // namespace ridge::import
