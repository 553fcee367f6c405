#include "base/staged_output.h"

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "base/error.h"

namespace ridge {
namespace {

[[noreturn]] void fail(const fs::path& target, std::error_code error) {
  throw InputError("cannot write {}: {}", target.native(), error.message());
}

}  // namespace

StagedOutput::StagedOutput(const fs::path& target)
    : target_(fs::weakly_canonical(fs::absolute(target))) {
  if (!target_.has_filename()) target_ = target_.parent_path();
  std::error_code error;
  fs::create_directories(target_.parent_path(), error);
  if (error) fail(target, error);
  std::string stage = target_.parent_path() / ".ridge-XXXXXX";
  if (mkdtemp(stage.data()) == nullptr) fail(target, {errno, std::generic_category()});
  stage_ = stage;
}

StagedOutput::~StagedOutput() {
  std::error_code ignored;
  fs::remove_all(stage_, ignored);
}

void StagedOutput::commit() {
  stop_if_interrupted();
  // A rename replaces a file, but not a folder that has content.
  const bool replaces_folder = fs::is_directory(path()) && fs::is_directory(target_);
  const fs::path replaced = path().concat(".replaced");
  std::error_code error;
  if (replaces_folder) fs::rename(target_, replaced, error);
  if (error) fail(target_, error);
  fs::rename(path(), target_, error);
  if (error) {
    if (replaces_folder) fs::rename(replaced, target_);
    fail(target_, error);
  }
}

}  // namespace ridge
