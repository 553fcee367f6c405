#pragma once

#include <string_view>

#include "base/io/file.h"
#include "catalog/catalog.h"

namespace ridge {

/// Each fuzzer defines this. It may throw an Error; any other exception is a finding.
void fuzz(std::string_view input);

/// Ends the run with a finding unless this holds.
void require(bool holds, std::string_view promise);

/// Makes this the only file in a temporary folder.
fs::path as_file(std::string_view input, const fs::path& name);

/// Fills a temporary folder with the files of `input`, each of which follows a line
/// "==> NAME <==". Those named *.zst are compressed here, so that mutations reach their tables.
fs::path as_folder(std::string_view input);

const Catalog& builtin_catalog();

/// Reads and analyses all workloads at a path, since numbers that parse may still overflow later.
void analyze_path(const fs::path& path, std::string_view input);

}  // namespace ridge
