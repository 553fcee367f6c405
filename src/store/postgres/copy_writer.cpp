#include "store/postgres/copy_writer.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <utility>

#include "base/text.h"

namespace ridge::store {
namespace {

constexpr std::string_view kCopySignature("PGCOPY\n\xff\r\n\0", 11);

// PostgreSQL's fixed ids of types.
constexpr int32_t kBoolType = 16;
constexpr int32_t kTextType = 25;
constexpr int32_t kFloat8Type = 701;

}  // namespace

CopyWriter::CopyWriter(PostgresConnection& connection, int64_t import_id, std::string_view table,
                       std::string_view columns)
    : connection_(connection), import_id_(import_id), buffer_(kCopySignature) {
  connection_.run(
      fmt::format("copy ridge.{} (import_id, {}) from stdin (format binary)", table, columns));
  put<int64_t>(0);  // No flags and no extension.
}

void CopyWriter::cell(bool value) {
  put<int32_t>(1);
  put<int8_t>(value ? 1 : 0);
}

void CopyWriter::cell(int64_t value) {
  put<int32_t>(sizeof(value));
  put(value);
}

void CopyWriter::cell(double value) {
  if (!std::isfinite(value)) return cell(std::nullopt);
  cell(std::bit_cast<int64_t>(value));
}

void CopyWriter::cell(std::string_view text) {
  if (text.empty()) return cell(std::nullopt);
  cell(Bytes{printable(text)});
}

void CopyWriter::cell(Bytes bytes) {
  put(static_cast<int32_t>(bytes.content.size()));
  buffer_ += bytes.content;
}

template <class T>
void CopyWriter::array(const std::vector<T>& values, int32_t element_type) {
  // Its size comes first, so it is built apart.
  std::string before = std::exchange(buffer_, {});
  put<int32_t>(1);  // Dimensions.
  put<int32_t>(1);  // It may hold NULL.
  put(element_type);
  put(static_cast<int32_t>(values.size()));
  put<int32_t>(1);  // The first subscript.
  for (const T value : values) cell(value);
  const std::string content = std::exchange(buffer_, std::move(before));
  cell(Bytes{content});
}

void CopyWriter::cell(const std::vector<bool>& values) { array(values, kBoolType); }
void CopyWriter::cell(const std::vector<double>& values) { array(values, kFloat8Type); }
void CopyWriter::cell(const std::vector<std::string_view>& values) { array(values, kTextType); }

void CopyWriter::flush() {
  connection_.copy(buffer_);
  buffer_.clear();
}

void CopyWriter::finish() {
  put<int16_t>(-1);
  flush();
  connection_.end_copy();
}

}  // namespace ridge::store
