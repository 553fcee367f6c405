#include "collect/scratch_folder.h"

#include <system_error>

#include "base/error.h"

namespace ridge::collect {
namespace {

TemporaryFolder make_scratch() {
  std::error_code error;
  const fs::path parent = fs::temp_directory_path(error);
  if (error) throw InputError("cannot use the temporary folder: {}. Set TMPDIR", error.message());
  try {
    return {fs::absolute(parent), "ridge-"};
  } catch (const std::system_error& failure) {
    throw InputError("cannot write in {}: {}. Set TMPDIR", parent.native(),
                     failure.code().message());
  }
}

}  // namespace

ScratchFolder::ScratchFolder() : folder_(make_scratch()) {}

}  // namespace ridge::collect
