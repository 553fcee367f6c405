// A Store keeps a team's workloads in a database, from which Grafana shows them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "report/description/describe.h"
#include "session/session.h"
#include "store/archive.h"
#include "store/server.h"

namespace ridge::store {

/// One state of a workload in a store.
struct StoredImport {
  /// What only PostgreSQL keeps.
  struct Details {
    int64_t id = 0;
    std::string team;
    /// ISO 8601, in UTC.
    std::string imported_at;
    std::string imported_by;
    std::string gpu;
    int64_t kernels = 0;
    int64_t dispatches = 0;
  };

  /// This is the name as --export and --remove take it.
  std::string workload;
  std::optional<Details> details;

  /// Returns "import 7 of vcopy/MI300X (team asw)".
  std::string label() const;
};
RIDGE_DESCRIBE(StoredImport::Details, id, team, imported_at, imported_by, gpu, kernels, dispatches);
RIDGE_DESCRIBE(StoredImport, workload, (details, kInline));

/// What `ridge database --list` prints.
struct ImportList {
  static constexpr int kSchema = kJsonSchema;

  std::vector<StoredImport> imports;
};
RIDGE_DESCRIBE(ImportList, (kSchema, "schema"), imports);

/// What is left empty matches any.
struct ImportFilter {
  std::string team;
  std::string workload;
  std::optional<int64_t> id;
};

/// A workload on its way into a store.
struct ImportRequest {
  /// It is the workload at `index` of this loaded session.
  const session::Session& session;
  size_t index = 0;
  std::string team;
  /// The user's choice, or empty.
  std::string name;
  bool overwrite = false;

  const session::Workload& workload() const { return session[index]; }
  /// Returns the user's choice, else what its folder says: "vcopy/MI300X".
  std::string workload_name() const;
};

struct ImportOutcome {
  StoredImport stored;
  /// False if the store already had this very recording.
  bool is_new = false;
};

/// A team's database of workloads. Every failure is an Error.
class Store {
 public:
  static std::unique_ptr<Store> open(const DatabaseServer& server);

  virtual ~Store() = default;

  /// Readers see all of an import or none of it.
  virtual ImportOutcome add(const ImportRequest& request) = 0;
  /// Lists imports by team and workload, and then the oldest first.
  virtual std::vector<StoredImport> list(const ImportFilter& filter) = 0;
  /// These take what list() gave.
  virtual void remove(const std::vector<StoredImport>& imports) = 0;
  virtual WorkloadArchive fetch(const StoredImport& stored) = 0;
};

/// This store keeps every import of a workload: its files, and the results for the dashboard.
std::unique_ptr<Store> open_postgres_store(const DatabaseServer& server);
/// This one keeps raw counters where rocprof-compute 3.3's Grafana server looks for them: in a
/// database for each workload, with no history.
std::unique_ptr<Store> open_mongo_store(const DatabaseServer& server);

}  // namespace ridge::store
