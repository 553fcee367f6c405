#pragma once

#include "base/file.h"
#include "resources/binary.h"

namespace ridge {

/// Reads a code object, an offload bundle, or a program, object file or library that holds some.
/// Throws an InputError if any part is damaged, or if there is no kernel for an AMD GPU.
Binary read_binary(const fs::path& path);

}  // namespace ridge
