// These functions list the imports of a database, as a table or as JSON.
#pragma once

#include <string>
#include <vector>

#include "store/store.h"
#include "view/document.h"

namespace ridge::store {

view::Document imports_document(const std::vector<StoredImport>& imports);
std::string imports_json(const std::vector<StoredImport>& imports);

}  // namespace ridge::store
