#pragma once

#include <string_view>

namespace ridge {

/// All of data/ as one JSON object, by file name. embed_data.cpp writes its definition.
extern const std::string_view kBuiltinData;

}  // namespace ridge
