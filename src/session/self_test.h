#pragma once

#include <vector>

#include "catalog/catalog.h"
#include "collect/checks.h"
#include "collect/machine.h"

namespace ridge::session {

/// Profiles kernels whose counts are known, in the way that `ridge profile` and `ridge analyze` do,
/// and adds a check of each count to the machine's `checks`. If those rule it out, it says so.
void add_self_test(const collect::Machine& machine, const Catalog& catalog,
                   std::vector<collect::Check>& checks);

}  // namespace ridge::session
