#include "store/store.h"

#include <fmt/core.h>
#include "base/text.h"
#include "store/mongo/mongo_store.h"
#include "store/postgres/postgres_store.h"

namespace ridge {
namespace {

/// Whether a folder is named after a GPU or its series, as "MI300" is for an MI300X.
bool names_the_gpu(const std::string& folder, const Device& device) {
  const std::string name = to_upper(folder);
  const bool is_series = name.starts_with("MI") && to_integer(name.substr(2)).has_value();
  return is_series || (name.size() > 3 && to_upper(device.model).starts_with(name));
}

}  // namespace

std::string StoredImport::label() const {
  if (!details) return workload;
  return fmt::format("import {} of {} (team {})", details->id, workload, details->team);
}

std::string ImportRequest::workload_name() const {
  if (!name.empty()) return name;
  const auto& [own_name, job, input, ranks] = workload();
  const fs::path& path = job.path;
  // Alone, such a name would give unrelated programs one history.
  const bool says_little = names_the_gpu(own_name, ranks.front().device) || !fs::is_directory(path);
  return says_little ? (fs::canonical(path).parent_path().filename() / own_name).native()
                     : own_name;
}

std::unique_ptr<Store> Store::open(const DatabaseServer& server) {
  return server.kind == DatabaseServer::Kind::kPostgres ? open_postgres_store(server)
                                                        : open_mongo_store(server);
}

}  // namespace ridge
