#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/io/file.h"

namespace ridge::inline base {

/// A source streams the content of a file, and decompresses it if its name ends in .gz or .zst.
class ByteSource {
 public:
  static std::unique_ptr<ByteSource> open(const fs::path& path);

  /// Gives the bytes as they are, whatever the name of the file.
  explicit ByteSource(const fs::path& path) : file_(File::open(path)) {}
  virtual ~ByteSource() = default;

  /// Fills `buffer`, unless the content ends first.
  virtual size_t read(std::span<char> buffer) { return file_.read(buffer); }
  /// Returns whether the content ended in the middle of a compressed stream.
  virtual bool cut_short() const { return false; }

  /// Returns the file's own bytes consumed so far.
  uint64_t position() const { return file_.bytes_read(); }

 protected:
  File file_;
};

/// Returns a file's name without a final .gz or .zst.
std::string uncompressed_name(const fs::path& path);

/// Compresses `content` into one checksummed zstd frame. Frames may be concatenated.
std::string zstd_frame(std::string_view content);

/// Compresses `content` for readers that know no zstd, such as browsers.
std::string gzip(std::string_view content);

}  // namespace ridge::inline base
