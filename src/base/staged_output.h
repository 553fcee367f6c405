#pragma once

#include "base/file.h"
#include "base/interrupt.h"

namespace ridge {

/// Makes a file or folder appear whole or not at all: it is built at path(), out of sight beside
/// its target, and commit() moves it into place. What it replaces is deleted only after that.
class StagedOutput {
 public:
  explicit StagedOutput(const fs::path& target);
  ~StagedOutput();
  StagedOutput(const StagedOutput&) = delete;
  StagedOutput& operator=(const StagedOutput&) = delete;

  /// Does not exist yet.
  fs::path path() const { return stage_ / target_.filename(); }
  void commit();

 private:
  void remove_empty_new_folders() const;

  DeferredInterrupts interrupts_;
  fs::path target_;
  fs::path stage_;
  /// The innermost folder above the target that was there before.
  fs::path existing_;
};

/// Throws an InputError if a StagedOutput could not be made, so that no long work is done in vain.
void check_writable(const fs::path& target);

/// A message with the paths of staged files changed to those of their targets.
std::string without_stages(std::string message);

}  // namespace ridge
