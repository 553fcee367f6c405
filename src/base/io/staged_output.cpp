#include "base/io/staged_output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tuple>

#include "base/error.h"

namespace ridge::inline base {
namespace {

fs::path innermost_existing(fs::path folder) {
  while (!fs::exists(folder)) folder = folder.parent_path();
  return folder;
}

fs::path path_of(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.number()); }

}  // namespace

NewFolders::NewFolders(const fs::path& folder, const fs::path& target)
    : folder_(folder), existing_(innermost_existing(folder)) {
  std::error_code error;
  fs::create_directories(folder_, error);
  // Another process that gave up has just removed a folder above, which it had made.
  if (error == std::errc::no_such_file_or_directory) fs::create_directories(folder_, error);
  if (!error) return;
  remove_empty();
  fail_to_write(target, error);
}

NewFolders::~NewFolders() { remove_empty(); }

void NewFolders::remove_empty() const {
  for (fs::path folder = folder_; folder != existing_; folder = folder.parent_path()) {
    rmdir(folder.c_str());
  }
}

Stage::Stage(const fs::path& parent, const fs::path& target) try
    : TemporaryFolder(parent, kStagePrefix) {
} catch (const std::system_error& error) {
  fail_to_write(target, error.code());
}

StagedOutput::StagedOutput(const fs::path& target)
    : shown_as_(target), target_(resolved(target)), folders_(target_.parent_path(), target) {}

File StagedOutput::create() {
  constexpr mode_t kUsualMode = 0666;
  unnamed_ =
      Descriptor(open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kUsualMode));
  // NFS has no such files, and only /proc can give one a name.
  if (unnamed_ && !fs::exists(path_of(unnamed_))) unnamed_ = Descriptor();
  return File::create(unnamed_ ? path_of(unnamed_) : path(), shown_as_);
}

fs::path StagedOutput::path() {
  if (!stage_) stage_.emplace(target_.parent_path(), shown_as_);
  return stage_->path() / target_.filename();
}

void StagedOutput::commit() {
  stop_if_interrupted();
  // A link cannot replace a file, so a rename follows it.
  if (unnamed_ && linkat(AT_FDCWD, path_of(unnamed_).c_str(), AT_FDCWD, path().c_str(),
                         AT_SYMLINK_FOLLOW) != 0) {
    fail_to_write(shown_as_);
  }
  inherit_permissions(path(), target_);
  move_into_place(path(), target_);
}

void inherit_permissions(const fs::path& staged, const fs::path& target) {
  struct stat old{};
  if (stat(target.c_str(), &old) != 0) return;
  // Only root may give a file away, but anyone may choose one of their groups.
  if (chown(staged.c_str(), old.st_uid, old.st_gid) != 0) {
    std::ignore = chown(staged.c_str(), static_cast<uid_t>(-1), old.st_gid);
  }
  chmod(staged.c_str(), old.st_mode & ACCESSPERMS);
}

void move_into_place(const fs::path& staged, const fs::path& target) {
  if (rename(staged.c_str(), target.c_str()) != 0) fail_to_write(target);
}

fs::path resolved(const fs::path& path) {
  const fs::path full = fs::weakly_canonical(fs::absolute(path));
  return full.has_filename() ? full : full.parent_path();
}

void fail_to_write(const fs::path& target, std::error_code error) {
  throw InputError("cannot write {}: {}", target.native(), error.message());
}

void check_writable(const fs::path& target) {
  // The slash makes it an error that a file stands in the way.
  const fs::path folder = innermost_existing(resolved(target).parent_path()) / "";
  if (eaccess(folder.c_str(), W_OK | X_OK) != 0) fail_to_write(target);
}

std::string without_stages(std::string message) {
  const std::string start = fmt::format("/{}", kStagePrefix);
  const size_t length = start.size() + std::string_view("XXXXXX").size();
  for (size_t at = message.find(start); at != std::string::npos; at = message.find(start, at)) {
    if (at + length < message.size() && message[at + length] == '/') {
      message.erase(at, length);
    } else {
      ++at;
    }
  }
  return message;
}

}  // namespace ridge::inline base
