#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "store/mongo/connection.h"
#include "store/store.h"

namespace ridge::store {

// rocprof-compute 3.3 stores each CSV file of a workload as a collection, and each row as a
// document with its number in "index".

/// Documents for one collection.
struct DocumentSource {
  std::string collection;
  size_t count = 0;
  /// Adds the fields of one. They are valid while the source and the workload live.
  std::function<void(size_t, MongoDocument&)> fill;
};

/// A workload of any layout, as the files that rocprof-compute's dashboard reads. Several sources
/// may have the same collection.
std::vector<DocumentSource> document_sources(const ImportRequest& request);

/// The way back: a collection as the text of a CSV file.
std::string collection_text(MongoConnection& connection, const MongoCollection& collection);

}  // namespace ridge::store
