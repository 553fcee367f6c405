#pragma once

#include <SQLiteCpp/Database.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "base/io/file.h"

struct sqlite3_value;

namespace ridge::import {

/// This class reads the cells of a row, and never turns text into a number.
class SqlRow {
 public:
  explicit SqlRow(std::span<sqlite3_value* const> cells) : cells_(cells) {}

  /// A NULL gives empty text. The text is valid as long as the row.
  std::string_view text(int column) const;
  bool is_integer(int column) const;
  /// These give kUnknown and kAbsent for a cell of another type. Returning an optional would stall
  /// the processor for longer than the call takes.
  int64_t integer(int column) const;
  double number(int column) const;

 private:
  std::span<sqlite3_value* const> cells_;
};

/// This class opens an untrusted SQLite file, and writes, locks or creates nothing beside it. It is
/// for one thread at a time, and throws an InputError or an SQLite::Exception.
class Database : public SQLite::Database {
 public:
  explicit Database(const fs::path& path);
  Database(Database&&) = delete;

  /// Returns whether all the tables and columns that a query names exist.
  bool can_query(const std::string& sql) const;
  bool has_rows(const std::string& sql) const;
  /// Calls `use` with each row of a query, in order. It must not start another query.
  void for_each_row(const std::string& sql, const std::function<void(const SqlRow&)>& use) const;
  /// Returns how much has been fetched from the file so far.
  uint64_t bytes_read() const;

 private:
  uint64_t page_bytes_ = 0;
  int64_t steps_left_ = 0;
};

/// Throws the InputError that tells a user what went wrong with the file.
[[noreturn]] void fail_to_read(const fs::path& path, const SQLite::Exception& error);

}  // namespace ridge::import
