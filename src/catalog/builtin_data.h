#pragma once

#include <span>
#include <string_view>

namespace ridge {

struct DataFile {
  /// Its path in data/.
  std::string_view name;
  std::string_view json;
};

/// All of data/. embed_data.cpp writes the definition.
std::span<const DataFile> builtin_data();

}  // namespace ridge
