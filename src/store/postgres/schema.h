#pragma once

#include "store/postgres/connection.h"

namespace ridge::store {

/// This is schema.sql, which defines Ridge's tables in PostgreSQL. The build compiles it in.
extern const char* const kSchemaSql;

/// Returns whether the database has Ridge's tables. Another version's are an InputError.
bool has_schema(PostgresConnection& connection);

/// Creates the tables if there are none. Any number of programs may do so at once.
void ensure_schema(PostgresConnection& connection);

}  // namespace ridge::store
