#pragma once

#include <memory>

#include "store/store.h"

namespace ridge::store {

/// Keeps raw counters where rocprof-compute 3.3's Grafana server looks for them: a database for
/// each workload, and no history.
std::unique_ptr<Store> open_mongo_store(const DatabaseServer& server);

}  // namespace ridge::store
