#include "base/io/temporary_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace ridge::inline base {
namespace {

/// Tells a temporary folder from a user's of a like name, and is locked while its process lives. It
/// is a file because NFS shows the lock on a folder to no other machine.
constexpr std::string_view kOwnerFile = ".ridge-owner";

/// The owner's file goes last, so that a removal which is itself killed can be swept up.
void remove_temporary(const fs::path& folder, Descriptor lock) {
  std::error_code error;
  std::error_code ignored;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (entry->path().filename() != kOwnerFile) fs::remove_all(entry->path(), ignored);
  }
  // NFS cannot remove a folder with an open file.
  lock = Descriptor();
  fs::remove_all(folder, ignored);
}

bool is_own_folder(const fs::path& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

}  // namespace

TemporaryFolder::TemporaryFolder(const fs::path& parent, std::string_view prefix) {
  sweep(parent, prefix);
  std::string name = (parent / prefix).native() + "XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  path_ = name;
  // The file gets its name once it is locked, so no sweep can come between. Where the file system
  // has no locks, a sweep gets none either.
  const fs::path unlocked = (path_ / kOwnerFile).concat(".new");
  lock_ = Descriptor(open(unlocked.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  flock(lock_.number(), LOCK_EX | LOCK_NB);
  rename(unlocked.c_str(), (path_ / kOwnerFile).c_str());
}

TemporaryFolder::~TemporaryFolder() { remove_temporary(path_, std::move(lock_)); }

void TemporaryFolder::sweep(const fs::path& parent, std::string_view prefix) {
  std::error_code error;
  for (fs::directory_iterator entry(parent, error), end; entry != end; entry.increment(error)) {
    const fs::path& folder = entry->path();
    if (!folder.filename().native().starts_with(prefix) || !is_own_folder(folder)) continue;
    Descriptor lock(open((folder / kOwnerFile).c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC));
    if (lock && flock(lock.number(), LOCK_EX | LOCK_NB) == 0) {
      remove_temporary(folder, std::move(lock));
    }
  }
}

}  // namespace ridge::inline base
