#include "output/sql/sqlite_file.h"

#include <sqlite3.h>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/text.h"

namespace ridge {
namespace {

/// A statement costs several times what one more row in it does.
constexpr size_t kRowsPerInsert = 64;

struct SqliteBinder {
  sqlite3_stmt* statement;
  int place;

  int operator()(std::monostate /*null*/) const { return sqlite3_bind_null(statement, place); }
  int operator()(int64_t value) const { return sqlite3_bind_int64(statement, place, value); }
  int operator()(double value) const { return sqlite3_bind_double(statement, place, value); }
  int operator()(const std::string& text) const {
    return sqlite3_bind_text64(statement, place, text.data(), text.size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }
};

std::string repeated_list(const std::string& item, size_t count) {
  return join(std::vector(count, item), ",");
}

}  // namespace

SqliteValue sqlite_text(std::string_view text) {
  return text.empty() ? SqliteValue() : printable(text);
}

SqliteValue sqlite_integer(std::optional<int64_t> number) {
  return number ? *number : SqliteValue();
}

SqliteFile::SqliteFile(const fs::path& path, std::string shown_as)
    : shown_as_(std::move(shown_as)), handle_(nullptr, sqlite3_close) {
  sqlite3* handle = nullptr;
  const int status = sqlite3_open_v2(
      fs::absolute(path).c_str(), &handle,
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, "unix-none");
  handle_.reset(handle);
  check(status);
  execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
}

void SqliteFile::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_DONE) return;
  throw InputError("cannot write {}: {}", shown_as_, sqlite3_errmsg(handle_.get()));
}

void SqliteFile::execute(const char* sql) {
  check(sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr));
}

SqliteTable::SqliteTable(SqliteFile& file, std::string_view name,
                         const std::vector<std::string>& columns)
    : file_(file),
      // With FAIL, SQLite need not prepare to undo half a statement.
      insert_(fmt::format("INSERT OR FAIL INTO {} ({}) VALUES ", name, join(columns, ","))),
      columns_(columns.size()),
      full_batch_(prepare(kRowsPerInsert)) {}

SqliteTable::Statement SqliteTable::prepare(size_t rows) const {
  const std::string sql = insert_ + repeated_list('(' + repeated_list("?", columns_) + ')', rows);
  sqlite3_stmt* statement = nullptr;
  file_.check(sqlite3_prepare_v2(file_.handle_.get(), sql.c_str(), -1, &statement, nullptr));
  return {statement, sqlite3_finalize};
}

void SqliteTable::insert_waiting(const Statement& statement) {
  stop_if_interrupted();
  int place = 0;
  for (const SqliteValue& value : waiting_) {
    file_.check(std::visit(SqliteBinder{statement.get(), ++place}, value));
  }
  file_.check(sqlite3_step(statement.get()));
  sqlite3_reset(statement.get());
  waiting_.clear();
}

void SqliteTable::add_row(std::span<const SqliteValue> row) {
  waiting_.insert(waiting_.end(), row.begin(), row.end());
  if (waiting_.size() == kRowsPerInsert * columns_) insert_waiting(full_batch_);
}

void SqliteTable::finish() {
  if (!waiting_.empty()) insert_waiting(prepare(waiting_.size() / columns_));
}

}  // namespace ridge
