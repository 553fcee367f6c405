#pragma once

#include <filesystem>

namespace ridge::inline base {

/// Ridge remembers the files that it reads, so that no output replaces one. File::open calls this,
/// and so must code that opens a file in another way. Any thread may call it.
void remember_input(const std::filesystem::path& file);

/// Returns whether this process has read the file, by this name or through any link.
bool was_input(const std::filesystem::path& file);

}  // namespace ridge::inline base
