#include "base/io/input_files.h"

#include <sys/stat.h>

#include <mutex>
#include <optional>
#include <set>
#include <utility>

namespace ridge::inline base {
namespace {

using FileIdentity = std::pair<dev_t, ino_t>;

std::mutex inputs_mutex;
std::set<FileIdentity> inputs;

std::optional<FileIdentity> identity_of(const std::filesystem::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity(status.st_dev, status.st_ino);
}

}  // namespace

void remember_input(const std::filesystem::path& file) {
  const std::optional<FileIdentity> identity = identity_of(file);
  const std::scoped_lock lock(inputs_mutex);
  if (identity) inputs.insert(*identity);
}

bool was_input(const std::filesystem::path& file) {
  const std::optional<FileIdentity> identity = identity_of(file);
  const std::scoped_lock lock(inputs_mutex);
  return identity && inputs.contains(*identity);
}

}  // namespace ridge::inline base
