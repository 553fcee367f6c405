#pragma once

#include "base/io/temporary_folder.h"

namespace ridge::collect {

/// A private folder under TMPDIR for a collector's raw output, removed with all it holds.
class ScratchFolder {
 public:
  ScratchFolder();

  /// Absolute, since the profiled program may change its working directory.
  const fs::path& path() const { return folder_.path(); }

 private:
  TemporaryFolder folder_;
};

}  // namespace ridge::collect
