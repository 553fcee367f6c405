#pragma once

#include <memory>

#include "store/store.h"

namespace ridge::store {

/// Keeps every import of a workload: its files, and the results that the dashboard shows.
std::unique_ptr<Store> open_postgres_store(const DatabaseServer& server);

}  // namespace ridge::store
