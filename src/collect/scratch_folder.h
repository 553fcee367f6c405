#pragma once

#include "base/io/temporary_folder.h"

namespace ridge::collect {

/// A ScratchFolder holds a collector's raw output under TMPDIR, and is removed with all it holds.
class ScratchFolder {
 public:
  ScratchFolder();

  /// The path is absolute, since the profiled program may change its working directory.
  const fs::path& path() const { return folder_.path(); }

 private:
  TemporaryFolder folder_;
};

}  // namespace ridge::collect
