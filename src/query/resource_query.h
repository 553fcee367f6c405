#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ridge::inline query {

/// Holds what a binary leaves open, since only a dispatch decides it.
struct WhatIf {
  std::optional<int64_t> workgroup_size;
  int64_t dynamic_lds = 0;
};

/// Asks about the kernels in a binary. An empty filter lets all pass.
struct ResourceQuery {
  /// Each is an architecture or a whole target.
  std::vector<std::string> targets;
  /// Each is a symbol, a name, a part of a name or a glob.
  std::vector<std::string> kernels;
  WhatIf what_if;
};

}  // namespace ridge::inline query
