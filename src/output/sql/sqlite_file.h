#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/file.h"

struct sqlite3;
struct sqlite3_stmt;

namespace ridge {

/// The default is NULL, and so is kAbsent.
using SqliteValue = std::variant<std::monostate, int64_t, double, std::string>;

/// NULL if empty. Escaped, because Optiq and the sqlite3 shell show text as it is.
SqliteValue sqlite_text(std::string_view text);
SqliteValue sqlite_integer(std::optional<int64_t> number);

/// A new SQLite database, with neither a journal nor locks: it must be out of sight until it is
/// complete. Every failure is an InputError.
class SqliteFile {
 public:
  /// `shown_as` is the file's name in messages.
  SqliteFile(const fs::path& path, std::string shown_as);

  void execute(const char* sql);

 private:
  friend class SqliteTable;

  void check(int status) const;

  std::string shown_as_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

/// Appends rows to a table, many to a statement. It must not outlive the file.
class SqliteTable {
 public:
  SqliteTable(SqliteFile& file, std::string_view name, const std::vector<std::string>& columns);

  /// A value for each column.
  void add(std::initializer_list<SqliteValue> row) { add_row(row); }
  void add_row(std::span<const SqliteValue> row);
  /// Writes the rows that still wait.
  void finish();

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  Statement prepare(size_t rows) const;
  void insert_waiting(const Statement& statement);

  SqliteFile& file_;
  std::string insert_;
  size_t columns_;
  Statement full_batch_;
  std::vector<SqliteValue> waiting_;
};

}  // namespace ridge
