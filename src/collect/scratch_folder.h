#pragma once

#include "base/file.h"

namespace ridge {

/// A private folder under TMPDIR for a collector's raw output, removed with all it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  /// Absolute, since the profiled program may change its working directory.
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace ridge
