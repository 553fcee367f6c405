#pragma once

#include "base/io/file.h"
#include "catalog/definitions.h"

namespace ridge::inline catalog {

// The loader reads the files of the catalog, and throws an InputError that names the place of a
// field that is missing, unknown or of the wrong type.

Definitions load_builtin_definitions();

/// Adds the `metrics`, `panels`, `terms` and `rules` of a user's YAML file.
void load_user_definitions(const fs::path& path, Definitions& definitions);

}  // namespace ridge::inline catalog
