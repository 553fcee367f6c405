#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.h"

struct sqlite3;
struct sqlite3_stmt;

namespace ridge {

/// An SQLite file, opened so that nothing is written, locked or created beside it. Every failure
/// is an InputError that names the file. For one thread at a time.
class Database {
 public:
  /// The result of a query, one row at a time. It must not outlive the database.
  class Rows {
   public:
    bool next();

    /// Empty for NULL. Valid until next().
    std::string_view text(int column) const;
    /// Nothing unless the cell has that type.
    std::optional<int64_t> integer(int column) const;
    std::optional<double> number(int column) const;

   private:
    friend Database;

    Rows(const Database& database, sqlite3_stmt* statement);

    const Database* database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  };

  explicit Database(fs::path path);

  Rows query(const std::string& sql) const;
  /// Whether all the tables and columns that a query names exist.
  bool can_query(const std::string& sql) const;

  /// How much has been fetched from the file so far.
  uint64_t bytes_read() const;

 private:
  void set_limits();
  [[noreturn]] void fail() const;

  fs::path path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  uint64_t page_bytes_ = 0;
  /// On the heap, since SQLite keeps its address.
  std::unique_ptr<int64_t> steps_left_ = std::make_unique<int64_t>();
};

}  // namespace ridge
