#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/process/programs.h"

namespace ridge::code {

/// A Tool is a program of which a machine may have several releases, each for some GPUs only.
class Tool {
 public:
  /// `advice` says how to get it.
  Tool(std::string name, std::string advice) : name_(std::move(name)), advice_(std::move(advice)) {}

  /// Adds the programs that a glob pattern finds below `folder`, highest version first. An empty or
  /// relative folder is passed over, so that no program comes from the folder being looked at.
  void look_in(const fs::path& folder, std::string_view pattern);
  void look_on_path(std::string_view pattern);
  /// Looks among the packages of each Python that the environment points to.
  void look_in_python_packages(std::string_view pattern);

  /// Gives the release that is tried first, or an empty path.
  fs::path first() const { return programs_.empty() ? fs::path() : programs_.front(); }
  const std::string& advice() const { return advice_; }

  /// Returns the output of the first release that succeeds. Throws an InputError if none does.
  std::string run(std::vector<std::string> arguments, const MemoryFile& input) const;

 private:
  std::string name_;
  std::string advice_;
  std::vector<fs::path> programs_;
};

}  // namespace ridge::code
