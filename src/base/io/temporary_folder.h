#pragma once

#include <string_view>

#include "base/io/descriptor.h"
#include "base/io/file.h"
#include "base/process/interrupt.h"

namespace ridge::inline base {

/// This class makes a private folder and removes it with all it holds, also after an interrupt. If
/// its process is killed, the next one that makes such a folder in the same place removes it.
class TemporaryFolder {
 public:
  /// Its name is `prefix` and six random characters. Throws a std::system_error.
  TemporaryFolder(const fs::path& parent, std::string_view prefix);
  ~TemporaryFolder();

  const fs::path& path() const { return path_; }

  /// Removes this user's temporary folders whose processes are gone.
  static void sweep(const fs::path& parent, std::string_view prefix);

 private:
  DeferredInterrupts interrupts_;
  fs::path path_;
  Descriptor lock_;
};

}  // namespace ridge::inline base
