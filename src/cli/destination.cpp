#include "cli/destination.h"

#include <algorithm>
#include <cstdio>

#include "base/error.h"
#include "base/staged_output.h"
#include "base/text.h"
#include "import/ridge_format.h"
#include "import/rocprof_compute.h"
#include "import/rocprofv3.h"
#include "import/sysinfo.h"
#include "numerics/record.h"

namespace ridge {
namespace {

void write_all(File file, const std::function<void(File&)>& write) {
  write(file);
  file.flush();
}

/// A workload holds its tables and databases, and perhaps also the user's earlier reports.
bool could_be_input(const fs::path& file) {
  const std::string name = file.filename();
  return is_rocprof_compute_file(file) || is_rocprofv3_file(file) || name.starts_with("SQ") ||
         name.ends_with(".zst") || name.ends_with("agent_info.csv") || name == kSysinfoFile ||
         name == kRoofsFile || name == kManifestFile || name == kValidationFile ||
         name == "timestamps.csv";
}

}  // namespace

bool lies_in(const fs::path& path, const fs::path& folder) {
  const fs::path below = fs::weakly_canonical(fs::absolute(path))
                             .lexically_relative(fs::weakly_canonical(fs::absolute(folder)));
  return !below.empty() && *below.begin() != "..";
}

void check_spares_working_directory(const fs::path& folder) {
  if (lies_in(fs::current_path(), folder)) {
    throw UsageError("the working directory cannot become a workload; name a folder in it");
  }
}

void write_to(const fs::path& path, std::span<const fs::path> inputs,
              const std::function<void(File&)>& write) {
  if (path.empty()) return write_all(File::standard_output(), write);
  // A device or a pipe must be written to, not replaced.
  if (fs::exists(path) && !fs::is_regular_file(path)) return write_all(File::create(path), write);

  const auto replaces_part_of = [&](const fs::path& input) {
    return lies_in(path, input) &&
           (!fs::is_directory(input) || could_be_input(fs::weakly_canonical(path)));
  };
  if (std::ranges::any_of(inputs, replaces_part_of)) {
    throw UsageError("{} would be taken for part of the input; choose another name", path.native());
  }
  StagedOutput output(path);
  write_all(File::create(output.path()), write);
  output.commit();
}

void print(std::string_view text) {
  write_all(File::standard_output(), [&](File& out) { out.write(text); });
}

void warn(std::string_view message) {
  std::fputs(("ridge: " + without_stages(printable(message)) + '\n').c_str(), stderr);
}

void warn_of(const Notes& notes) {
  for (const Note& note : notes) warn(note.message);
}

}  // namespace ridge
