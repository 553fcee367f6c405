#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>
#include <set>

#include "base/error.h"
#include "base/io/installation.h"
#include "base/ranges.h"
#include "base/text.h"
#include "store/file_parts.h"
#include "store/mongo/connection.h"
#include "store/mongo/documents.h"
#include "store/mongo/lease.h"
#include "store/store.h"

namespace ridge::store {
namespace {

constexpr std::string_view kDatabasePrefix = "rocprofiler-compute_";
constexpr std::string_view kOmniperfPrefix = "omniperf_";
constexpr size_t kMaxDatabaseName = 63;

constexpr const char* kNamesCollection = "names";
/// Ridge's addition to a workload's entry there.
constexpr const char* kDigestField = "ridge_digest";

/// The workload's own files. rocprof-compute's collections have no place for ranks, passes,
/// timelines, PC samples or validations.
constexpr const char* kFilesCollection = "ridge_files";
constexpr size_t kMongoPartBytes = size_t{64} << 10;

/// Starts the name of a collection that is still being filled.
constexpr std::string_view kUnfinishedPrefix = "ridge_unfinished_";
/// About 8 MB of a thousand counters.
constexpr size_t kDocumentsPerBatch = 256;

std::string database_name(const ImportRequest& request) {
  const Device& device = request.workload().ranks.front().device;
  std::string name =
      request.name.empty() ? std::string(device.detail("workload_name")) : request.name;
  if (name.empty()) name = split(request.workload_name(), '/').front();
  const std::string model =
      device.model.empty() ? device.arch : replace_all(device.model, " ", "-");
  std::string database = fmt::format("{}{}_{}_{}", kDatabasePrefix, request.team, name, model);
  // The dashboard pastes the name into its queries.
  const auto is_safe = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  if (database.size() > kMaxDatabaseName || !std::ranges::all_of(database, is_safe)) {
    throw UsageError(
        "'{}' cannot name a database: that takes at most {} letters, digits, - and _. Choose "
        "another --name or --team",
        database, kMaxDatabaseName);
  }
  return database;
}

/// Empty if the field is absent or of another type.
template <class T = std::string_view>
T field_of(const MongoDocument& document, std::string_view name) {
  const auto field = std::ranges::find(document, name, &MongoField::name);
  const T* value = field == document.end() ? nullptr : std::get_if<T>(&field->value);
  return value != nullptr ? *value : T();
}

DocumentSource files_source(const WorkloadArchive& archive) {
  std::vector<FilePart> parts = parts_of(archive, kMongoPartBytes);
  const size_t count = parts.size();
  const auto fill = [parts = std::move(parts)](size_t i, MongoDocument& document) {
    document = {{"path", parts[i].path},
                {"part", static_cast<int64_t>(parts[i].number)},
                {"content", MongoBytes{parts[i].content}}};
  };
  return {kFilesCollection, count, fill};
}

class MongoStore final : public Store {
 public:
  explicit MongoStore(const DatabaseServer& server) {
    // As it loads, libmongoc would make a file in /dev/shm, and warn where it cannot.
    setenv("MONGOC_DISABLE_SHM", "1", 0);
    const auto connect = reinterpret_cast<decltype(&ridge_connect_to_mongo)>(module_symbol(
        "libridge_mongo.so", "ridge_connect_to_mongo", "MongoDB needs it, and libmongoc"));
    connection_.reset(connect(server));
  }

  ImportOutcome add(const ImportRequest& request) override {
    if (request.workload().ranks.front().passes.empty()) {
      throw InputError(
          "{} has no counters, which are all that the dashboard on MongoDB shows; use PostgreSQL",
          request.workload().job.path.native());
    }
    const std::string database = database_name(request);
    if (!added_.insert(database).second) {
      throw UsageError("{} would replace {}, which this command stored; import it with a --name",
                       request.workload().job.path.native(), database);
    }
    const WorkloadArchive archive =
        WorkloadArchive::of(request.workload().job, request.workload().ranks);
    const std::string digest = archive.digest();
    std::vector<DocumentSource> sources = document_sources(request);
    sources.push_back(files_source(archive));

    WorkloadLease lease(*connection_, database);
    const std::map<std::string, std::string> listed = listed_digests();
    const auto found = listed.find(database);
    const bool is_same = found != listed.end() && found->second == digest;
    if (is_same && has_files(database)) return {{database}, false};
    if (!is_same && !request.overwrite && (found != listed.end() || holds_others_work(database))) {
      throw UsageError("{} already holds a workload; choose another --name, or add --overwrite",
                       database);
    }
    drop_collections(database, /*unfinished=*/true);
    for (const DocumentSource& source : sources) insert_unfinished(database, source, lease);
    lease.renew();
    publish(database, digest);
    return {{database}, true};
  }

  std::vector<StoredImport> list(const ImportFilter& filter) override {
    if (filter.id) throw UsageError("MongoDB keeps one import of each workload, with no --id");
    const std::string team = filter.team.empty() ? "" : filter.team + '_';
    std::vector<StoredImport> imports;
    for (const auto& [name, digest] : listed_digests()) {
      // No entry can make --remove drop another kind of database.
      const bool is_of_team = name.starts_with(std::string(kDatabasePrefix) + team) ||
                              name.starts_with(std::string(kOmniperfPrefix) + team);
      if (is_of_team && (filter.workload.empty() || filter.workload == name)) {
        imports.push_back({name});
      }
    }
    return imports;
  }

  void remove(const std::vector<StoredImport>& imports) override {
    for (const StoredImport& stored : imports) {
      const WorkloadLease lease(*connection_, stored.workload);
      unlist(stored.workload);
      run_command(*connection_, stored.workload, {{"dropDatabase", 1}});
    }
  }

  WorkloadArchive fetch(const StoredImport& stored) override {
    const std::string& database = stored.workload;
    const std::string digest = listed_digests()[database];
    // A reader may lack the right to take a lease.
    const auto check_unchanged = [&] {
      const std::map<std::string, std::string> now = listed_digests();
      if (!now.contains(database) || now.at(database) != digest) {
        throw InputError("{} changed during its export; try again", database);
      }
    };
    if (!has_files(database)) {
      WorkloadArchive tables = fetch_tables(database);
      check_unchanged();
      return tables;
    }
    PartJoiner files(stored);
    connection_->scan({database, kFilesCollection}, [&](const MongoDocument& part) {
      files.add(field_of(part, "path"), field_of<MongoBytes>(part, "content").bytes);
    });
    check_unchanged();
    return std::move(files).finish(digest);
  }

 private:
  /// What rocprof-compute or Ridge 0.1.0 imported has only the dashboard's tables.
  bool has_files(const std::string& database) {
    return contains(connection_->collections(database), kFilesCollection);
  }

  WorkloadArchive fetch_tables(const std::string& database) {
    WorkloadArchive archive;
    for (const std::string& name : connection_->collections(database)) {
      if (name.starts_with(kUnfinishedPrefix)) continue;
      if (!stays_below(name) || name.find('/') != std::string::npos) {
        throw InputError("{} holds the unsafe name '{}'", database, name);
      }
      archive.entries.push_back({name + ".csv", collection_text(*connection_, {database, name})});
    }
    std::ranges::sort(archive.entries, {}, &WorkloadArchive::Entry::path);
    return archive;
  }

  /// By database. What rocprof-compute imported has an empty digest.
  std::map<std::string, std::string> listed_digests() {
    std::map<std::string, std::string> digests;
    connection_->scan({kNamesDatabase, kNamesCollection}, [&](const MongoDocument& entry) {
      digests.emplace(field_of(entry, "name"), field_of(entry, kDigestField));
    });
    return digests;
  }

  /// rocprof-compute lists a workload last, so one that it is importing is not yet listed. Unlike
  /// what a killed Ridge leaves, it has no unfinished collection.
  bool holds_others_work(const std::string& database) {
    const std::vector<std::string> names = connection_->collections(database);
    return !names.empty() && std::ranges::none_of(names, [](const std::string& name) {
      return name.starts_with(kUnfinishedPrefix);
    });
  }

  void unlist(const std::string& database) {
    const MongoCommand entries = {{"q", {{"name", database}}}, {"limit", 0}};
    run_command(*connection_, kNamesDatabase,
                {{"delete", kNamesCollection}, {"deletes", json::array(1, entries)}});
  }

  void drop_collections(const std::string& database, bool unfinished) {
    for (const std::string& name : connection_->collections(database)) {
      if (name.starts_with(kUnfinishedPrefix) != unfinished) continue;
      run_command(*connection_, database, {{"drop", name}});
    }
  }

  void insert_unfinished(const std::string& database, const DocumentSource& source,
                         WorkloadLease& lease) {
    const MongoCollection collection{database, std::string(kUnfinishedPrefix) + source.collection};
    for (size_t first = 0; first < source.count; first += kDocumentsPerBatch) {
      lease.renew();
      connection_->insert(
          collection, std::min(kDocumentsPerBatch, source.count - first),
          [&](size_t i, MongoDocument& document) { source.fill(first + i, document); });
    }
  }

  /// The dashboard offers only listed workloads, so it is unlisted while its collections change.
  void publish(const std::string& database, const std::string& digest) {
    unlist(database);
    drop_collections(database, /*unfinished=*/false);
    for (const std::string& name : connection_->collections(database)) {
      run_command(*connection_, "admin",
                  {{"renameCollection", database + '.' + name},
                   {"to", database + '.' + name.substr(kUnfinishedPrefix.size())}});
    }
    const MongoCommand entry = {{"name", database}, {kDigestField, digest}};
    run_command(*connection_, kNamesDatabase,
                {{"insert", kNamesCollection}, {"documents", json::array(1, entry)}});
  }

  std::unique_ptr<MongoConnection> connection_;
  /// Workloads of one folder may have the same name, and --overwrite does not mean each other.
  std::set<std::string> added_;
};

}  // namespace

std::unique_ptr<Store> open_mongo_store(const DatabaseServer& server) {
  return std::make_unique<MongoStore>(server);
}

}  // namespace ridge::store
