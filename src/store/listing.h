#pragma once

#include <string>
#include <vector>

#include "output/text/page.h"
#include "store/store.h"

namespace ridge {

std::string imports_text(const std::vector<StoredImport>& imports, const Terminal& terminal);
std::string imports_json(const std::vector<StoredImport>& imports);

}  // namespace ridge
