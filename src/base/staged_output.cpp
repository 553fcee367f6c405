#include "base/staged_output.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "base/error.h"

namespace ridge {
namespace {

constexpr std::string_view kStageStart = "/.ridge-";
constexpr std::string_view kStageSerial = "XXXXXX";

[[noreturn]] void fail(const fs::path& target, std::error_code error) {
  throw InputError("cannot write {}: {}", target.native(), error.message());
}

fs::path existing_folder_above(const fs::path& target) {
  fs::path folder = target.parent_path();
  while (!fs::exists(folder)) folder = folder.parent_path();
  return folder;
}

}  // namespace

void check_writable(const fs::path& target) {
  // The slash makes it an error that a file stands in the way.
  const fs::path folder = existing_folder_above(fs::weakly_canonical(fs::absolute(target))) / "";
  if (eaccess(folder.c_str(), W_OK | X_OK) != 0) fail(target, {errno, std::generic_category()});
}

StagedOutput::StagedOutput(const fs::path& target)
    : target_(fs::weakly_canonical(fs::absolute(target))) {
  if (!target_.has_filename()) target_ = target_.parent_path();
  existing_ = existing_folder_above(target_);
  std::error_code error;
  fs::create_directories(target_.parent_path(), error);
  std::string stage =
      fmt::format("{}{}{}", target_.parent_path().native(), kStageStart, kStageSerial);
  if (!error && mkdtemp(stage.data()) == nullptr) error = {errno, std::generic_category()};
  if (error) {
    remove_empty_new_folders();
    fail(target, error);
  }
  stage_ = stage;
}

StagedOutput::~StagedOutput() {
  std::error_code ignored;
  fs::remove_all(stage_, ignored);
  remove_empty_new_folders();
}

void StagedOutput::remove_empty_new_folders() const {
  for (fs::path folder = target_.parent_path(); folder != existing_;
       folder = folder.parent_path()) {
    rmdir(folder.c_str());
  }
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

std::string without_stages(std::string message) {
  constexpr size_t kLength = kStageStart.size() + kStageSerial.size();
  for (size_t at = message.find(kStageStart); at != std::string::npos;
       at = message.find(kStageStart, at)) {
    if (at + kLength < message.size() && message[at + kLength] == '/') {
      message.erase(at, kLength);
    } else {
      ++at;
    }
  }
  return message;
}

}  // namespace ridge
