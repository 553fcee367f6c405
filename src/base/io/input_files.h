#pragma once

#include <filesystem>

namespace ridge::inline base {

/// Notes a file that this process reads, so that no output takes its place. File::open does this;
/// code that opens a file in another way must do it too. Any thread may call it.
void remember_input(const std::filesystem::path& file);

/// Whether this process has read the file, by this name or through any link.
bool was_input(const std::filesystem::path& file);

}  // namespace ridge::inline base
