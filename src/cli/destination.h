#pragma once

// These functions send results and warnings where they belong, and never overwrite an input.

#include <functional>
#include <span>

#include "base/io/file.h"
#include "model/note.h"

namespace ridge::cli {

/// Calls `write` for standard output if `path` is empty, else for a file that appears whole or not
/// at all. Refuses to replace a file that this process has read by the time `write` returns, or to
/// write one that would be read as part of the `inputs`.
void write_to(const fs::path& path, std::span<const fs::path> inputs,
              const std::function<void(File&)>& write);

/// Does the same for a writer that opens the file itself, at the path that it gets.
void write_by_name(const fs::path& path, std::span<const fs::path> inputs,
                   const std::function<void(const fs::path&)>& write);

/// Writes to standard output.
void print(std::string_view text);

/// Writes a line to standard error.
void warn(std::string_view message);
void warn_of(const Notes& notes);

/// Says whether `path` is `folder` or lies below it, once links are followed.
bool lies_in(const fs::path& path, const fs::path& folder);

/// Throws a UsageError if `folder` is or holds the working directory, which is likely a slip.
void check_spares_working_directory(const fs::path& folder);

}  // namespace ridge::cli
