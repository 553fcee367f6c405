#pragma once

#include <cstdint>

namespace ridge::inline base {

/// This tells how many bytes the process can still use: the least of the machine's free memory, its
/// control group's limit and its own limits.
uint64_t available_memory();

}  // namespace ridge::inline base
