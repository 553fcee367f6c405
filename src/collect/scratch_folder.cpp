#include "collect/scratch_folder.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>
#include <system_error>

#include "base/error.h"

namespace ridge {

ScratchFolder::ScratchFolder() {
  std::error_code error;
  const fs::path parent = fs::temp_directory_path(error);
  if (error) throw InputError("cannot use the temporary folder: {}. Set TMPDIR", error.message());
  std::string name = fs::absolute(parent / "ridge-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) {
    throw InputError("cannot write in {}: {}. Set TMPDIR", parent.string(), std::strerror(errno));
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace ridge
