#include "collect/system_files.h"

#include <unistd.h>

#include <system_error>

#include "base/error.h"
#include "base/text.h"

namespace ridge::collect {
namespace {

bool is_program(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

}  // namespace

fs::path system_path(std::string_view absolute) {
  const fs::path root = environment("RIDGE_SYSROOT");
  if (root.empty()) return absolute;
  if (!fs::is_directory(root)) throw UsageError("RIDGE_SYSROOT={} is not a folder", root.native());
  return root / fs::path(absolute).relative_path();
}

std::string read_if_present(const fs::path& path) {
  if (!is_present(path)) return {};
  try {
    return std::string(trim(read_file(path)));
  } catch (const InputError&) {
    return {};
  }
}

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::vector<fs::path> list_if_present(const fs::path& folder) {
  std::error_code ignored;
  const bool is_readable =
      fs::is_directory(folder, ignored) && access(folder.c_str(), R_OK | X_OK) == 0;
  return is_readable ? list_folder(folder) : std::vector<fs::path>();
}

Properties read_properties(const fs::path& path, char separator) {
  const std::string text = read_if_present(path);
  Properties properties;
  for (const std::string_view line : split(text, '\n')) {
    const size_t end = line.find(separator);
    if (end == std::string_view::npos) continue;
    properties.emplace(trim(line.substr(0, end)), trim(line.substr(end + 1)));
  }
  return properties;
}

fs::path find_program(std::string_view name) {
  if (name.find('/') != std::string_view::npos) {
    return is_program(name) ? fs::absolute(name) : fs::path();
  }
  for (const std::string_view folder : split(environment("PATH"), ':')) {
    if (const fs::path path = fs::path(folder) / name; is_program(path)) return fs::absolute(path);
  }
  return {};
}

}  // namespace ridge::collect
