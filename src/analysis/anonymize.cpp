#include "analysis/anonymize.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <ranges>

#include "base/text.h"

namespace ridge {
namespace {

/// A field of the system information is left out if its name holds one of these.
constexpr auto kPrivateFields = std::to_array<std::string_view>(
    {"host", "node", "command", "path", "folder", "user", "uuid", "serial", "workload_name"});

constexpr std::string_view kWordEnds = " \t\n'\"()<>,;=";
constexpr std::string_view kLeftOut = "…";

bool has_extension(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot != std::string_view::npos && dot + 1 < name.size() &&
         std::isalpha(static_cast<unsigned char>(name[dot + 1])) != 0;
}

/// Takes the folders out of the paths in a text. "GB/s" is no path.
class PathRemover {
 public:
  /// The workload's own path is known, so it is found even if it has spaces.
  explicit PathRemover(std::string workload_path) : folder_(std::move(workload_path)) {
    if (!folder_.ends_with('/')) folder_ += '/';
  }

  template <class... Texts>
  void operator()(Texts&... texts) const {
    (clean(texts), ...);
  }

 private:
  void clean(std::string& text) const {
    if (text.find('/') == std::string::npos) return;
    const bool spans_words = folder_.find_first_of(kWordEnds) != std::string::npos;
    const std::string shortened = spans_words ? replace_all(text, folder_, "/") : text;
    text.clear();
    for (std::string_view rest = shortened; !rest.empty();) {
      const size_t end = std::min(rest.find_first_of(kWordEnds), rest.size());
      text.append(without_folders(rest.substr(0, end))).append(rest.substr(end, 1));
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
  }

  void clean(Notes& notes) const {
    for (Note& note : notes) clean(note.message);
  }

  std::string_view without_folders(std::string_view word) const {
    const size_t slash = word.rfind('/');
    if (slash == std::string_view::npos || word.size() == 1) return word;
    const std::string_view name = word.substr(slash + 1);
    if (has_extension(name)) return name;
    const bool is_own = (std::string(word) + '/').starts_with(folder_);
    return is_own || word.find_first_of("/.~") == 0 ? kLeftOut : word;
  }

  std::string folder_;
};

bool is_private(const std::pair<std::string, std::string>& field) {
  return std::ranges::any_of(kPrivateFields, [&](std::string_view part) {
    return field.first.find(part) != std::string::npos;
  });
}

void anonymize(TimelineReport& timeline, const PathRemover& remove_paths) {
  for (GpuTimeline& gpu : timeline.gpus) {
    for (GapReport& gap : gpu.gaps) remove_paths(gap.marker, gap.before, gap.after);
  }
  for (MarkerReport& marker : timeline.markers) {
    remove_paths(marker.name);
    for (MarkerKernel& kernel : marker.kernels) remove_paths(kernel.name, kernel.short_name);
  }
}

/// Inlined code has a chain of places: "/src/a.h:3 -> /src/b.hip:4".
void keep_file_names(std::string& source) {
  constexpr std::string_view kLink = " -> ";
  std::vector<std::string> places;
  for (const auto part : std::views::split(source, kLink)) {
    const std::string_view place(part.begin(), part.end());
    places.emplace_back(place.substr(place.rfind('/') + 1));
  }
  source = join(places, kLink);
}

void anonymize(PcSampleReport& samples, const PathRemover& remove_paths) {
  for (SampledKernel& kernel : samples.kernels) {
    remove_paths(kernel.name, kernel.short_name);
    for (InstructionReport& instruction : kernel.instructions) keep_file_names(instruction.source);
    for (SourceLineReport& line : kernel.lines) keep_file_names(line.source);
  }
}

}  // namespace

void anonymize(WorkloadReport& workload, size_t number) {
  const PathRemover remove_paths(workload.path);
  workload.path = workload.name = fmt::format("workload {}", number);
  std::erase_if(workload.device.fields, is_private);
  for (auto& field : workload.device.fields) remove_paths(field.second);
  remove_paths(workload.notes);
  for (KernelReport& kernel : workload.kernels) {
    // Compilers name a lambda after its source file.
    remove_paths(kernel.name, kernel.short_name, kernel.group, kernel.marker, kernel.notes);
  }
  if (workload.timeline) anonymize(*workload.timeline, remove_paths);
  if (workload.pc_samples) anonymize(*workload.pc_samples, remove_paths);
}

}  // namespace ridge
