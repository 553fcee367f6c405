#pragma once

#include "store/postgres/connection.h"

namespace ridge::store {

/// schema.sql, which the build compiles in.
extern const char* const kSchemaSql;

/// Whether the database has Ridge's tables. Throws an InputError if they are of another version.
bool has_schema(PostgresConnection& connection);

/// Creates them if it has none. Any number of programs may do so at once.
void ensure_schema(PostgresConnection& connection);

}  // namespace ridge::store
