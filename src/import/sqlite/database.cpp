#include "import/sqlite/database.h"

#include <sqlite3.h>

#include "base/compression.h"
#include "base/error.h"

namespace ridge {
namespace {

constexpr int kLongestCell = 16 << 20;
/// Reading through rocpd's views takes a few steps of SQLite's machine for each byte of the file.
constexpr int64_t kMaxStepsPerByte = 256;
constexpr int kStepsPerCheck = 100'000;

/// Read-only is not enough: SQLite would still make an index file for a write-ahead log.
std::string immutable_uri(const fs::path& path) {
  std::string uri = "file:";
  for (const unsigned char byte : fs::absolute(path).string()) uri += fmt::format("%{:02X}", byte);
  return uri + "?immutable=1";
}

/// An immutable database is read without its log, and so could lack rows or have half of a change.
void refuse_if_unfinished(const fs::path& path) {
  for (const char* suffix : {"-wal", "-journal"}) {
    const fs::path log = fs::weakly_canonical(path) += suffix;
    if (fs::is_regular_file(log) && !fs::is_empty(log)) {
      throw InputError("{} is unfinished: {} shows that its writer still runs or was killed",
                       path.native(), log.filename().native());
    }
  }
}

}  // namespace

Database::Database(fs::path path) : path_(std::move(path)), handle_(nullptr, sqlite3_close) {
  if (uncompressed_name(path_) != path_.filename()) {
    throw InputError("{} is a compressed database; unpack it first", path_.native());
  }
  refuse_if_unfinished(path_);
  sqlite3* handle = nullptr;
  const int status =
      sqlite3_open_v2(immutable_uri(path_).c_str(), &handle,
                      SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(handle);
  if (status != SQLITE_OK) fail();

  // As SQLite advises for files from elsewhere.
  set_limits();
  query("PRAGMA trusted_schema = OFF").next();
  query("PRAGMA cell_size_check = ON").next();

  // SQLite itself takes an empty file for an empty database, and fills a cut page with zeros.
  Rows size = query("SELECT page_size, page_count FROM pragma_page_size, pragma_page_count");
  size.next();
  page_bytes_ = size.integer(0).value_or(0);
  const uint64_t pages = size.integer(1).value_or(0);
  if (pages == 0 || fs::file_size(path_) < pages * page_bytes_) {
    throw InputError("{} is cut short", path_.native());
  }
}

/// A view is a program, which could make any amount of rows or text of a small file.
void Database::set_limits() {
  sqlite3_limit(handle_.get(), SQLITE_LIMIT_LENGTH, kLongestCell);
  *steps_left_ = kMaxStepsPerByte * static_cast<int64_t>(fs::file_size(path_));
  const auto is_spent = [](void* left) {
    return static_cast<int>((*static_cast<int64_t*>(left) -= kStepsPerCheck) < 0);
  };
  sqlite3_progress_handler(handle_.get(), kStepsPerCheck, is_spent, steps_left_.get());
}

void Database::fail() const {
  const int status = sqlite3_errcode(handle_.get());
  if (status == SQLITE_INTERRUPT) {
    throw InputError("{} has a view that takes more than {} steps for each byte of the file",
                     path_.native(), kMaxStepsPerByte);
  }
  const bool is_damaged = status == SQLITE_CORRUPT || status == SQLITE_NOTADB;
  throw InputError("{} {}: {}", path_.native(),
                   is_damaged ? "is damaged or cut short" : "cannot be read",
                   sqlite3_errmsg(handle_.get()));
}

Database::Rows Database::query(const std::string& sql) const {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) fail();
  return {*this, statement};
}

bool Database::can_query(const std::string& sql) const {
  sqlite3_stmt* statement = nullptr;
  const int status = sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &statement, nullptr);
  sqlite3_finalize(statement);
  if (status != SQLITE_OK && status != SQLITE_ERROR) fail();
  return status == SQLITE_OK;
}

uint64_t Database::bytes_read() const {
  int pages = 0;
  int unused = 0;
  sqlite3_db_status(handle_.get(), SQLITE_DBSTATUS_CACHE_MISS, &pages, &unused, 0);
  return static_cast<uint32_t>(pages) * page_bytes_;
}

Database::Rows::Rows(const Database& database, sqlite3_stmt* statement)
    : database_(&database), statement_(statement, sqlite3_finalize) {}

bool Database::Rows::next() {
  const int status = sqlite3_step(statement_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_->fail();
  return status == SQLITE_ROW;
}

// Each sqlite3_column_* call has an overhead, so these make one and then ask the value.

std::string_view Database::Rows::text(int column) const {
  sqlite3_value* value = sqlite3_column_value(statement_.get(), column);
  // Asking for a blob gives the same bytes without the copy that ends them with a zero.
  const auto* bytes = static_cast<const char*>(sqlite3_value_blob(value));
  return {bytes, static_cast<size_t>(sqlite3_value_bytes(value))};
}

std::optional<int64_t> Database::Rows::integer(int column) const {
  sqlite3_value* value = sqlite3_column_value(statement_.get(), column);
  if (sqlite3_value_type(value) != SQLITE_INTEGER) return std::nullopt;
  return sqlite3_value_int64(value);
}

std::optional<double> Database::Rows::number(int column) const {
  sqlite3_value* value = sqlite3_column_value(statement_.get(), column);
  const int type = sqlite3_value_type(value);
  if (type != SQLITE_INTEGER && type != SQLITE_FLOAT) return std::nullopt;
  return sqlite3_value_double(value);
}

}  // namespace ridge
