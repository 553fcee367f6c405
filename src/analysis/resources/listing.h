#pragma once

#include <string>
#include <vector>

#include "analysis/resources/occupancy.h"
#include "catalog/catalog.h"
#include "report/resources.h"
#include "resources/binary.h"

namespace ridge {

struct ResourceQuery {
  /// Architectures, or whole targets. Empty selects all, and so for the next.
  std::vector<std::string> targets;
  /// Symbols, names, parts of names, or globs.
  std::vector<std::string> kernels;
  WhatIf what_if;
};

/// One report for each binary, in which a kernel has the same short name. Throws a UsageError for
/// a filter that matches nothing in any of them.
std::vector<ResourceReport> list_resources(std::vector<Binary> binaries, const ResourceQuery& query,
                                           const Catalog& catalog);

}  // namespace ridge
