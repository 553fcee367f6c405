#include "base/io/input_files.h"

#include <sys/stat.h>

#include <mutex>
#include <optional>
#include <set>
#include <utility>

namespace ridge::inline base {
namespace {

using FileIdentity = std::pair<dev_t, ino_t>;

struct InputFiles {
  std::mutex mutex;
  std::set<FileIdentity> identities;
};

InputFiles& input_files() {
  static InputFiles files;
  return files;
}

std::optional<FileIdentity> identity_of(const std::filesystem::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity(status.st_dev, status.st_ino);
}

}  // namespace

void remember_input(const std::filesystem::path& file) {
  const std::optional<FileIdentity> identity = identity_of(file);
  const std::scoped_lock lock(input_files().mutex);
  if (identity) input_files().identities.insert(*identity);
}

bool was_input(const std::filesystem::path& file) {
  const std::optional<FileIdentity> identity = identity_of(file);
  const std::scoped_lock lock(input_files().mutex);
  return identity && input_files().identities.contains(*identity);
}

}  // namespace ridge::inline base
