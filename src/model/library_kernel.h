#pragma once

// This has no source file, since the injected collector uses it too.

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "base/glob.h"

namespace ridge::inline model {

/// Says whether a demangled name matches the globs of libraries' kernels. A user's kernel may take
/// a library's types, so only a glob with a "<" sees the arguments.
inline bool is_of_library(std::span<const std::string> globs, std::string_view kernel) {
  std::string function;
  int depth = 0;
  for (const char c : kernel) {
    if (c == '<' || c == '(') ++depth;
    if (depth == 0) function += c;
    if (c == '>' || c == ')') --depth;
  }
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    return matches_glob(glob, glob.find('<') == std::string::npos ? function : kernel);
  });
}

}  // namespace ridge::inline model
