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
  DeferredInterrupts interrupts_;
  fs::path target_;
  fs::path stage_;
};

}  // namespace ridge
