#pragma once

#include <span>
#include <string_view>

namespace ridge::inline catalog {

/// The build compiles each file of data/ into the program in this form.
struct DataFile {
  /// This is its path in data/.
  std::string_view name;
  std::string_view json;
};

/// Returns all of data/. The tool embed_data writes the definition of this function.
std::span<const DataFile> builtin_data();

}  // namespace ridge::inline catalog
