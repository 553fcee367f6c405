#pragma once

#include <SQLiteCpp/Database.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

namespace ridge {

/// The result of a query, one row at a time. Unlike SQLite, it never turns text into a number.
class Rows {
 public:
  Rows(const SQLite::Database& database, const std::string& sql) : statement_(database, sql) {}

  bool next();

  /// A NULL gives empty text. The text is valid until next().
  std::string_view text(int column) const {
    // Asking for a blob gives the same bytes without the copy that ends them with a zero.
    const auto* bytes = static_cast<const char*>(cells_[column].getBlob());
    return {bytes, static_cast<size_t>(cells_[column].getBytes())};
  }
  std::optional<int64_t> integer(int column) const {
    return cells_[column].isInteger() ? std::optional(cells_[column].getInt64()) : std::nullopt;
  }
  std::optional<double> number(int column) const {
    const SQLite::Column& cell = cells_[column];
    return cell.isFloat() || cell.isInteger() ? std::optional(cell.getDouble()) : std::nullopt;
  }

 private:
  SQLite::Statement statement_;
  /// These serve every row, since making one costs more than reading it.
  std::vector<SQLite::Column> cells_;
};

/// An untrusted SQLite file, opened so that nothing is written, locked or created beside it. It is
/// for one thread at a time, and throws an InputError or an SQLite::Exception.
class Database : public SQLite::Database {
 public:
  explicit Database(const fs::path& path);
  Database(Database&&) = delete;

  /// Whether all the tables and columns that a query names exist.
  bool can_query(const std::string& sql) const;
  /// How much has been fetched from the file so far.
  uint64_t bytes_read() const;

 private:
  uint64_t page_bytes_ = 0;
  int64_t steps_left_ = 0;
};

/// Throws the InputError that tells a user what went wrong with the file.
[[noreturn]] void fail_to_read(const fs::path& path, const SQLite::Exception& error);

}  // namespace ridge
