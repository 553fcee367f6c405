#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "store/mongo/connection.h"
#include "store/store.h"

namespace ridge::store {

// These functions turn workloads into MongoDB documents and back. As in rocprof-compute 3.3, each
// CSV file is a collection, and each row a document with its number in "index".

/// Documents for one collection.
struct DocumentSource {
  std::string collection;
  size_t count = 0;
  /// This adds the fields of one document. They are valid while the source and the workload live.
  std::function<void(size_t, MongoDocument&)> fill;
};

/// Returns a workload of any layout, as the files that rocprof-compute's dashboard reads. Several
/// sources may have the same collection.
std::vector<DocumentSource> document_sources(const ImportRequest& request);

/// Turns a collection back into the text of a CSV file.
std::string collection_text(MongoConnection& connection, const MongoCollection& collection);

}  // namespace ridge::store
