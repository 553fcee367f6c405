#include "store/postgres/schema.h"

#include "base/error.h"

namespace ridge::store {
namespace {

constexpr std::string_view kSchemaVersion = "1";

}  // namespace

bool has_schema(PostgresConnection& connection) {
  // Unlike to_regclass, a query sees what was committed while this transaction waited for a lock.
  constexpr const char* kFindTable =
      "select from pg_tables where schemaname = 'ridge' and tablename = 'schema_version'";
  if (connection.query(kFindTable).empty()) return false;
  const std::string version =
      connection.query("select coalesce(max(version), 0) from ridge.schema_version")[0][0];
  if (version != kSchemaVersion) {
    throw InputError(
        "the database has version {} of Ridge's tables, and this Ridge knows version {}; use a "
        "newer Ridge, or another database",
        version, kSchemaVersion);
  }
  return true;
}

void ensure_schema(PostgresConnection& connection) {
  if (has_schema(connection)) return;
  connection.run("begin; select pg_advisory_xact_lock(hashtext('ridge.schema_version'))");
  if (!has_schema(connection)) {
    connection.run(kSchemaSql);
    connection.query("insert into ridge.schema_version values ($1)", {std::string(kSchemaVersion)});
  }
  connection.run("commit");
}

}  // namespace ridge::store
