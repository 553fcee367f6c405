#include "output/sql/sqlite_table.h"

#include <fmt/core.h>

#include "base/process/interrupt.h"
#include "base/text.h"

namespace ridge::output {
namespace {

constexpr size_t kRowsPerInsert = 64;

struct SqliteBinder {
  SQLite::Statement& statement;
  int place;

  void operator()(std::monostate /*null*/) const { statement.bind(place); }
  void operator()(const std::string& text) const { statement.bindNoCopy(place, text); }
  void operator()(auto number) const { statement.bind(place, number); }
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

SqliteTable::SqliteTable(SQLite::Database& file, std::string_view name,
                         const std::vector<std::string>& columns)
    : file_(file),
      // With FAIL, SQLite need not prepare to undo half a statement.
      insert_(fmt::format("INSERT OR FAIL INTO {} ({}) VALUES ", name, join(columns, ","))),
      columns_(columns.size()),
      full_batch_(prepare(kRowsPerInsert)) {}

SQLite::Statement SqliteTable::prepare(size_t rows) const {
  return {file_, insert_ + repeated_list('(' + repeated_list("?", columns_) + ')', rows)};
}

void SqliteTable::insert_waiting(SQLite::Statement& statement) {
  stop_if_interrupted();
  int place = 0;
  for (const SqliteValue& value : waiting_) std::visit(SqliteBinder{statement, ++place}, value);
  statement.exec();
  statement.reset();
  waiting_.clear();
}

void SqliteTable::add_row(std::span<const SqliteValue> row) {
  waiting_.insert(waiting_.end(), row.begin(), row.end());
  if (waiting_.size() == kRowsPerInsert * columns_) insert_waiting(full_batch_);
}

void SqliteTable::finish() {
  if (waiting_.empty()) return;
  SQLite::Statement rest = prepare(waiting_.size() / columns_);
  insert_waiting(rest);
}

}  // namespace ridge::output
