
#include "base/error.h"
#include "base/io/installation.h"
#include "base/parallel.h"
#include "base/ranges.h"
#include "base/text.h"
#include "store/file_parts.h"
#include "store/postgres/connection.h"
#include "store/postgres/copy_writer.h"
#include "store/postgres/result_tables.h"
#include "store/postgres/schema.h"
#include "store/store.h"

namespace ridge::store {
namespace {

constexpr size_t kFilePartBytes = size_t{4} << 20;

constexpr const char* kListImports = R"(
  select workload, id, team, to_char(imported_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"'),
    imported_by, coalesce(model, arch), kernels, dispatches
  from ridge.imports join ridge.summaries on import_id = id
  where $1 in ('', team) and $2 in ('', workload) and $3 in ('', id::text)
  order by team, workload, id)";

constexpr const char* kClaimImport = R"(
  insert into ridge.imports (team_key, workload_key, digest, team, workload, ridge_version)
  values ($1, $2, $3, $4, $5, $6) on conflict do nothing returning id)";

constexpr const char* kFindImport =
    "select id from ridge.imports where (team_key, workload_key, digest) = ($1, $2, $3)";

int64_t integer_in(const std::string& cell) { return to_integer(cell).value_or(0); }

std::vector<WorkloadReport> analyze_in_every_normalization(const ImportRequest& request) {
  std::vector<WorkloadReport> reports(kNormalizations.size());
  parallel_for(reports.size(), [&](size_t i) {
    const Query query{.metrics = {.every_block = true, .normalization = kNormalizations[i]},
                      .details = {.verdicts = i == 0}};
    reports[i] = request.session.report(request.index, query);
  });
  return reports;
}

class PostgresStore final : public Store {
 public:
  explicit PostgresStore(const DatabaseServer& server) {
    const auto connect = reinterpret_cast<decltype(&ridge_connect_to_postgres)>(module_symbol(
        "libridge_postgres.so", "ridge_connect_to_postgres", "PostgreSQL needs it, and libpq"));
    connection_.reset(connect(server));
    // After waiting for another import, a statement must see what that one committed.
    connection_->run("set default_transaction_isolation = 'read committed'");
  }

  ImportOutcome add(const ImportRequest& request) override {
    ensure_schema(*connection_);
    const WorkloadArchive archive =
        WorkloadArchive::of(request.workload().job, request.workload().ranks);
    const std::string team = printable(request.team);
    const std::string name = printable(request.workload_name());
    const std::vector identity = {fingerprint(team), fingerprint(name), archive.digest()};
    std::vector row = identity;
    row.insert(row.end(), {team, name, RIDGE_VERSION});

    // Looking first saves a repeat the analysis, and keeps it from using up an id.
    const bool is_new =
        !find_id(identity) && insert(row, archive, analyze_in_every_normalization(request));
    const std::vector<StoredImport> stored = list({.id = find_id(identity).value_or(0)});
    if (stored.empty()) throw InputError("{} was removed during its import; try again", name);
    return {stored.front(), is_new};
  }

  std::vector<StoredImport> list(const ImportFilter& filter) override {
    std::vector<StoredImport> imports;
    if (!has_schema(*connection_)) return imports;
    const std::vector wanted = {printable(filter.team), printable(filter.workload),
                                filter.id ? std::to_string(*filter.id) : ""};
    for (const std::vector<std::string>& row : connection_->query(kListImports, wanted)) {
      imports.push_back(
          {row[0], StoredImport::Details{integer_in(row[1]), row[2], row[3], row[4], row[5],
                                         integer_in(row[6]), integer_in(row[7])}});
    }
    return imports;
  }

  void remove(const std::vector<StoredImport>& imports) override {
    const std::vector<std::string> ids = mapped(imports, id_text);
    connection_->query("delete from ridge.imports where id = any($1)",
                       {'{' + join(ids, ",") + '}'});
  }

  WorkloadArchive fetch(const StoredImport& stored) override {
    connection_->run("begin isolation level repeatable read, read only");
    const auto digests =
        connection_->query("select digest from ridge.imports where id = $1", {id_text(stored)});
    connection_->query(
        "declare parts cursor for "
        "select path, content from ridge.files where import_id = $1 order by path, part",
        {id_text(stored)});
    PartJoiner files(stored);
    for (bool has_more = true; has_more;) {
      const auto rows =
          connection_->query("fetch 8 from parts", {}, PostgresConnection::Format::kBinary);
      for (const std::vector<std::string>& row : rows) files.add(row[0], row[1]);
      has_more = !rows.empty();
    }
    connection_->run("commit");
    if (digests.empty()) throw InputError("{} was removed during its export", stored.label());
    return std::move(files).finish(digests[0][0]);
  }

 private:
  static std::string id_text(const StoredImport& stored) {
    return std::to_string(stored.details->id);
  }

  std::optional<int64_t> find_id(const std::vector<std::string>& identity) {
    const PostgresConnection::Rows ids = connection_->query(kFindImport, identity);
    return ids.empty() ? std::nullopt : to_integer(ids[0][0]);
  }

  /// False if another program has stored the same meanwhile.
  bool insert(const std::vector<std::string>& row, const WorkloadArchive& archive,
              const std::vector<WorkloadReport>& reports) {
    connection_->run("begin");
    const PostgresConnection::Rows ids = connection_->query(kClaimImport, row);
    if (!ids.empty()) {
      const int64_t id = integer_in(ids[0][0]);
      copy_results(*connection_, id, reports.front());
      copy_metrics(*connection_, id, reports);
      CopyWriter files(*connection_, id, "files", "path, part, content");
      for (const auto& [path, number, content] : parts_of(archive, kFilePartBytes)) {
        files.row(path, number, CopyWriter::Bytes{content});
      }
      files.finish();
    }
    connection_->run("commit");
    return !ids.empty();
  }

  std::unique_ptr<PostgresConnection> connection_;
};

}  // namespace

std::unique_ptr<Store> open_postgres_store(const DatabaseServer& server) {
  return std::make_unique<PostgresStore>(server);
}

}  // namespace ridge::store
