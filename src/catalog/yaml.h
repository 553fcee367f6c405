#pragma once

#include <string>
#include <vector>

#include "base/io/file.h"

namespace ridge::inline catalog {

// These functions turn YAML files into JSON text, which is the form that the loader reads.

/// These limits exist because aliases let a short file nest, and expand, without end.
inline constexpr size_t kMaxYamlDepth = 32;
inline constexpr size_t kMaxYamlNodes = 200'000;

/// Returns each document of a YAML file as JSON text in which every scalar is a string. The build
/// converts data/ with this too, because parsing YAML at start-up would take longer than analysing
/// a small workload.
std::vector<std::string> yaml_documents_as_json(const fs::path& path);

/// Converts a file that may have only one document.
std::string yaml_as_json(const fs::path& path);

}  // namespace ridge::inline catalog
