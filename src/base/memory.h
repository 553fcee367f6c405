#pragma once

#include <cstdint>

namespace ridge::inline base {

/// The bytes that this process can still use: the least of the machine's free memory, its control
/// group's limit and its own limits.
uint64_t available_memory();

}  // namespace ridge::inline base
