#include "import/sqlite/database.h"

#include <SQLiteCpp/Statement.h>
#include <fmt/format.h>
#include <sqlite3.h>

#include <exception>
#include <vector>

#include "base/error.h"
#include "base/io/compression.h"
#include "model/column.h"
#include "model/launch.h"

namespace ridge::import {
namespace {

constexpr int kLongestCell = 16 << 20;
/// Reading through rocpd's views takes a few steps of SQLite's machine for each byte of the file.
constexpr int64_t kMaxStepsPerByte = 256;
constexpr int kStepsPerCheck = 100'000;

/// Read-only is not enough: SQLite would still make an index file for a write-ahead log.
std::string immutable_uri(const fs::path& path) {
  if (uncompressed_name(path) != path.filename()) {
    throw InputError("{} is a compressed database; unpack it first", path.native());
  }
  // An immutable database is read without its log, and so could lack rows or have half of a change.
  for (const char* suffix : {"-wal", "-journal"}) {
    const fs::path log = fs::weakly_canonical(path) += suffix;
    if (fs::is_regular_file(log) && !fs::is_empty(log)) {
      throw InputError("{} is unfinished: {} shows that its writer still runs or was killed",
                       path.native(), log.filename().native());
    }
  }
  std::string uri = "file:";
  for (const unsigned char byte : fs::absolute(path).string()) uri += fmt::format("%{:02X}", byte);
  return uri + "?immutable=1";
}

/// SQLite calls this as an aggregate function, through which no exception may pass.
struct RowVisitor {
  const std::function<void(const SqlRow&)>& use;
  std::exception_ptr failure;

  static void step(sqlite3_context* context, int count, sqlite3_value** cells) {
    auto& visitor = *static_cast<RowVisitor*>(sqlite3_user_data(context));
    try {
      visitor.use(SqlRow({cells, static_cast<size_t>(count)}));
    } catch (...) {
      visitor.failure = std::current_exception();
      sqlite3_result_error_code(context, SQLITE_ABORT);
    }
  }
};

}  // namespace

std::string_view SqlRow::text(int column) const {
  // Asking for a blob gives the same bytes without the copy that ends them with a zero.
  const auto* bytes = static_cast<const char*>(sqlite3_value_blob(cells_[column]));
  return {bytes, static_cast<size_t>(sqlite3_value_bytes(cells_[column]))};
}

bool SqlRow::is_integer(int column) const {
  return sqlite3_value_type(cells_[column]) == SQLITE_INTEGER;
}

int64_t SqlRow::integer(int column) const {
  return is_integer(column) ? sqlite3_value_int64(cells_[column]) : kUnknown;
}

double SqlRow::number(int column) const {
  const int type = sqlite3_value_type(cells_[column]);
  if (type != SQLITE_INTEGER && type != SQLITE_FLOAT) return kAbsent;
  return sqlite3_value_double(cells_[column]);
}

Database::Database(const fs::path& path)
    : SQLite::Database(immutable_uri(path),
                       SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX),
      steps_left_(kMaxStepsPerByte * static_cast<int64_t>(fs::file_size(path))) {
  // A view is a program, which could make any amount of rows or text of a small file.
  sqlite3_limit(getHandle(), SQLITE_LIMIT_LENGTH, kLongestCell);
  const auto is_spent = [](void* left) {
    return static_cast<int>((*static_cast<int64_t*>(left) -= kStepsPerCheck) < 0);
  };
  sqlite3_progress_handler(getHandle(), kStepsPerCheck, is_spent, &steps_left_);
  // SQLite advises these for files from elsewhere.
  exec("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON");

  // SQLite itself takes an empty file for an empty database, and fills a cut page with zeros.
  const uint64_t pages = execAndGet("PRAGMA page_count").getInt64();
  page_bytes_ = execAndGet("PRAGMA page_size").getInt64();
  if (pages == 0 || fs::file_size(path) < pages * page_bytes_) {
    throw InputError("{} is cut short", path.native());
  }
}

bool Database::can_query(const std::string& sql) const try {
  const SQLite::Statement statement(*this, sql);
  return true;
} catch (const SQLite::Exception& error) {
  if (error.getErrorCode() != SQLITE_ERROR) throw;
  return false;
}

bool Database::has_rows(const std::string& sql) const {
  return SQLite::Statement(*this, sql).executeStep();
}

/// An aggregate function gets a row's cells without SQLite leaving its loop. Stepping through the
/// rows and asking for each cell takes 1.3 to 1.5 times as long.
void Database::for_each_row(const std::string& sql,
                            const std::function<void(const SqlRow&)>& use) const {
  std::vector<std::string> columns(SQLite::Statement(*this, sql).getColumnCount());
  for (size_t i = 0; i < columns.size(); ++i) columns[i] = fmt::format("c{}", i);
  RowVisitor visitor{use};
  check(sqlite3_create_function(getHandle(), "ridge_visit", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                &visitor, nullptr, RowVisitor::step, [](sqlite3_context*) {}));
  SQLite::Statement visit(
      *this, fmt::format("WITH ridge_rows({0}) AS ({1}) SELECT ridge_visit({0}) FROM ridge_rows",
                         fmt::join(columns, ", "), sql));
  try {
    visit.executeStep();
  } catch (const SQLite::Exception&) {
    if (visitor.failure) std::rethrow_exception(visitor.failure);
    throw;
  }
}

uint64_t Database::bytes_read() const {
  int pages = 0;
  int unused = 0;
  sqlite3_db_status(getHandle(), SQLITE_DBSTATUS_CACHE_MISS, &pages, &unused, 0);
  return static_cast<uint32_t>(pages) * page_bytes_;
}

void fail_to_read(const fs::path& path, const SQLite::Exception& error) {
  const int status = error.getErrorCode();
  if (status == SQLITE_INTERRUPT) {
    throw InputError("{} has a view that takes more than {} steps for each byte of the file",
                     path.native(), kMaxStepsPerByte);
  }
  const bool is_damaged = status == SQLITE_CORRUPT || status == SQLITE_NOTADB;
  throw InputError("{} {}: {}", path.native(),
                   is_damaged ? "is damaged or cut short" : "cannot be read", error.what());
}

}  // namespace ridge::import
