#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ridge::inline base {

namespace fs = std::filesystem;

/// This class reads or writes a file, and turns every failure into an InputError that names it.
class File {
 public:
  static File open(const fs::path& path);
  static File create(const fs::path& path) { return create(path, path); }
  /// Messages call it `name`.
  static File create(const fs::path& path, std::string name);
  static File standard_output();

  /// Fills as much of `buffer` as the file has left.
  size_t read(std::span<char> buffer);
  void write(std::string_view bytes);
  /// Ends writing. A full disk may show only here.
  void flush();

  const std::string& name() const { return name_; }
  uint64_t bytes_read() const { return bytes_read_; }

 private:
  using Handle = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  File(Handle handle, std::string name) : handle_(std::move(handle)), name_(std::move(name)) {}

  Handle handle_;
  std::string name_;
  uint64_t bytes_read_ = 0;
};

/// Reads the whole of a small file. Refuses one of more than 64 MiB.
std::string read_file(const fs::path& path);
void write_file(const fs::path& path, std::string_view content);

/// Returns what a folder holds, in natural order, without hidden entries.
std::vector<fs::path> list_folder(const fs::path& folder);

}  // namespace ridge::inline base
