#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/postgres/connection.h"

namespace ridge::store {

/// This class loads rows into a table of an import by binary COPY, which keeps every bit of a
/// number. Integers go to bigint and doubles to float8. NaN and empty text become NULL, and text is
/// made printable, as PostgreSQL holds neither NUL nor broken UTF-8.
class CopyWriter {
 public:
  struct Bytes {
    std::string_view content;
  };

  /// `columns` are those after import_id.
  CopyWriter(PostgresConnection& connection, int64_t import_id, std::string_view table,
             std::string_view columns);

  template <class... Cells>
  void row(const Cells&... cells) {
    put<int16_t>(1 + sizeof...(cells));
    cell(import_id_);
    (cell(cells), ...);
    if (buffer_.size() >= kFlushBytes) flush();
  }

  void finish();

 private:
  static constexpr size_t kFlushBytes = size_t{256} << 10;

  /// Appends the value in network byte order.
  template <std::integral T>
  void put(T value) {
    for (int shift = 8 * (sizeof(T) - 1); shift >= 0; shift -= 8) {
      buffer_ += static_cast<char>(value >> shift);
    }
  }

  void cell(std::nullopt_t) { put<int32_t>(-1); }
  void cell(bool value);
  void cell(int64_t value);
  void cell(size_t value) { cell(static_cast<int64_t>(value)); }
  void cell(double value);
  void cell(std::string_view text);
  void cell(const char*) = delete;  // It would become a bool.
  void cell(Bytes bytes);
  void cell(const std::vector<bool>& values);
  void cell(const std::vector<double>& values);
  void cell(const std::vector<std::string_view>& values);
  template <class T>
  void array(const std::vector<T>& values, int32_t element_type);
  void flush();

  PostgresConnection& connection_;
  int64_t import_id_;
  std::string buffer_;
};

}  // namespace ridge::store
