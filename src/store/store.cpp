#include "store/store.h"

#include <fmt/core.h>

namespace ridge::store {

std::string StoredImport::label() const {
  if (!details) return workload;
  return fmt::format("import {} of {} (team {})", details->id, workload, details->team);
}

std::string ImportRequest::workload_name() const {
  if (!name.empty()) return name;
  const auto& [own_name, job, input, ranks] = workload();
  // Alone, a file's name would give unrelated programs one history.
  return fs::is_directory(job.path) ? own_name : job.with_parent(own_name);
}

std::unique_ptr<Store> Store::open(const DatabaseServer& server) {
  return server.kind == DatabaseServer::Kind::kPostgres ? open_postgres_store(server)
                                                        : open_mongo_store(server);
}

}  // namespace ridge::store
