#include "base/io/file.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "base/error.h"
#include "base/io/input_files.h"
#include "base/process/interrupt.h"
#include "base/text.h"

namespace ridge::inline base {
namespace {

constexpr size_t kSmallFileLimit = size_t{64} << 20;

[[noreturn]] void fail(std::string_view action, const std::string& name) {
  throw InputError("cannot {} {}: {}", action, name, std::generic_category().message(errno));
}

}  // namespace

File File::open(const fs::path& path) {
  Handle handle(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!handle) fail("read", path);
  remember_input(path);
  return {std::move(handle), path};
}

File File::create(const fs::path& path, std::string name) {
  Handle handle(std::fopen(path.c_str(), "wbe"), std::fclose);
  if (!handle) fail("write", name);
  return {std::move(handle), std::move(name)};
}

File File::standard_output() { return {Handle(stdout, std::fflush), "the output"}; }

size_t File::read(std::span<char> buffer) {
  const size_t size = std::fread(buffer.data(), 1, buffer.size(), handle_.get());
  if (std::ferror(handle_.get()) != 0) fail("read", name_);
  bytes_read_ += size;
  return size;
}

void File::write(std::string_view bytes) {
  stop_if_interrupted();
  if (bytes.empty()) return;  // Its address may be null, which fwrite does not allow.
  if (std::fwrite(bytes.data(), 1, bytes.size(), handle_.get()) != bytes.size()) {
    fail("write", name_);
  }
}

void File::flush() {
  if (std::fflush(handle_.get()) != 0) fail("write", name_);
  // NFS tells of a full disk or quota only when a descriptor is closed.
  const int copy = dup(fileno(handle_.get()));
  if (copy >= 0 && close(copy) != 0) fail("write", name_);
}

std::string read_file(const fs::path& path) {
  File file = File::open(path);
  std::string content;
  std::array<char, 16384> buffer{};
  while (const size_t size = file.read(buffer)) {
    content.append(buffer.data(), size);
    if (content.size() > kSmallFileLimit) {
      throw InputError("{} is larger than {} MiB", file.name(), kSmallFileLimit >> 20);
    }
  }
  return content;
}

void write_file(const fs::path& path, std::string_view content) {
  File file = File::create(path);
  file.write(content);
  file.flush();
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> entries;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    if (!entry.path().filename().native().starts_with('.')) entries.push_back(entry.path());
  }
  if (error) throw InputError("cannot read {}: {}", folder.native(), error.message());
  std::ranges::sort(entries, natural_less, &fs::path::native);
  return entries;
}

}  // namespace ridge::inline base
