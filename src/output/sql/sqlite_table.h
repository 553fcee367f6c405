#pragma once

#include <SQLiteCpp/Database.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ridge::output {

/// An SQLite table is filled with rows of these values. The default is NULL, and so is kAbsent.
using SqliteValue = std::variant<std::monostate, int64_t, double, std::string>;

/// Empty text is NULL. Other text is escaped, because Optiq and the sqlite3 shell show it as it is.
SqliteValue sqlite_text(std::string_view text);
SqliteValue sqlite_integer(std::optional<int64_t> number);

/// An SqliteTable appends many rows in each statement: with one to each, an export of 500 kernels
/// takes 1.5 times as long. It must not outlive the file.
class SqliteTable {
 public:
  SqliteTable(SQLite::Database& file, std::string_view name,
              const std::vector<std::string>& columns);

  /// Takes a value for each column.
  void add(std::initializer_list<SqliteValue> row) { add_row(row); }
  void add_row(std::span<const SqliteValue> row);
  /// Writes the rows that still wait.
  void finish();

 private:
  SQLite::Statement prepare(size_t rows) const;
  void insert_waiting(SQLite::Statement& statement);

  SQLite::Database& file_;
  std::string insert_;
  size_t columns_;
  SQLite::Statement full_batch_;
  std::vector<SqliteValue> waiting_;
};

}  // namespace ridge::output
