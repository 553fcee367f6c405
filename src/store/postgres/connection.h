#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/server.h"

namespace ridge::store {

/// Ridge talks to PostgreSQL through this interface to libpq. Every failure is an Error of one
/// line. Closing it rolls back what was not committed.
class PostgresConnection {
 public:
  /// NULL reads as empty.
  using Rows = std::vector<std::vector<std::string>>;
  enum class Format { kText = 0, kBinary = 1 };

  virtual ~PostgresConnection() = default;

  /// Runs any number of statements. COPY FROM STDIN must come last, and end with end_copy().
  virtual void run(const std::string& sql) = 0;
  virtual Rows query(const std::string& sql, const std::vector<std::string>& parameters = {},
                     Format results = Format::kText) = 0;

  virtual void copy(std::string_view bytes) = 0;
  virtual void end_copy() = 0;
};

}  // namespace ridge::store

/// The module exports this function. The caller owns the result.
extern "C" ridge::store::PostgresConnection* ridge_connect_to_postgres(
    const ridge::store::DatabaseServer& server);
