// These classes build output out of sight, so that it appears whole or not at all.
#pragma once

#include <cerrno>
#include <optional>
#include <system_error>

#include "base/io/descriptor.h"
#include "base/io/file.h"
#include "base/io/temporary_folder.h"
#include "base/process/interrupt.h"

namespace ridge::inline base {

/// The name of every Stage starts with this.
inline constexpr std::string_view kStagePrefix = ".ridge-";

/// Makes a folder and those above it, and in the end removes those that were new and stayed empty.
class NewFolders {
 public:
  /// Failures name `target`, which is what the folder is for.
  NewFolders(const fs::path& folder, const fs::path& target);
  ~NewFolders();

 private:
  void remove_empty() const;

  DeferredInterrupts interrupts_;
  fs::path folder_;
  /// This is the innermost folder that was there before.
  fs::path existing_;
};

/// A stage is a hidden folder in which output is built.
struct Stage : TemporaryFolder {
  /// Failures name `target`.
  Stage(const fs::path& parent, const fs::path& target);
};

/// Makes a file appear whole or not at all: it is built out of sight, by create() or at path(), and
/// commit() moves it into place.
class StagedOutput {
 public:
  explicit StagedOutput(const fs::path& target);

  /// Where the file system allows, the file has no name yet, and so not even a kill leaves it
  /// behind.
  File create();
  /// Returns a path for a library that must open the file itself. The file does not exist yet.
  fs::path path();
  void commit();

 private:
  fs::path shown_as_;
  fs::path target_;
  NewFolders folders_;
  Descriptor unnamed_;
  std::optional<Stage> stage_;
};

/// Gives a file the mode and, if it may, the owners of the one that it is to replace, if any.
void inherit_permissions(const fs::path& staged, const fs::path& target);

void move_into_place(const fs::path& staged, const fs::path& target);

/// Returns an absolute path with no link in it and no slash at its end.
fs::path resolved(const fs::path& path);

[[noreturn]] void fail_to_write(const fs::path& target,
                                std::error_code error = {errno, std::generic_category()});

/// Throws an InputError if a StagedOutput could not be made, so that no long work is done in vain.
void check_writable(const fs::path& target);

/// Returns a message with the paths of staged files changed to those of their targets.
std::string without_stages(std::string message);

}  // namespace ridge::inline base
