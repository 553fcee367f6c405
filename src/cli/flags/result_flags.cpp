#include "cli/flags/result_flags.h"

#include "base/error.h"
#include "base/ranges.h"
#include "base/text.h"
#include "cli/flags/flag_group.h"
#include "cli/flags/output_format.h"

namespace ridge::cli {

output::Terminal terminal_for(const fs::path& path, bool plain) {
  output::Terminal terminal =
      path.empty() ? output::Terminal::of_standard_output() : output::Terminal();
  if (plain) terminal.color = false;
  return terminal;
}

void ResultFlags::add_to(CLI::App& command, const std::vector<std::string>& more_formats,
                         std::string_view page_paths) {
  const FlagGroup group{command, "Output"};
  std::vector<std::string> formats = {"stdout", "txt", "json"};
  std::string choices = "txt (default)";
  for (const std::string& format : more_formats) {
    formats.push_back(format);
    choices += ", " + format;
  }
  choices += " or json";
  const auto checked = [=, &command, paths = std::string(page_paths)](const std::string& typed) {
    std::string format = to_lower(typed);
    if (contains(formats, format)) return format;
    const bool has_page = format == "html" && !paths.empty();
    throw UsageError(
        "ridge {} writes {}, not {}{}", command.get_name(), choices, typed,
        has_page ? fmt::format(". For a page, run: ridge analyze {} -o report.html", paths) : "");
  };
  // The list of choices is for the help and for completion. The last transform is applied first.
  const CLI::Option* format = group.option("--output-format", format_, "FORMAT", choices.c_str())
                                  ->transform(one_of(formats))
                                  ->transform(checked);
  group.option("-o,--output", file_, "PATH", "Write to this path, in the format of its extension")
      ->each([this, format, checked](const std::string& path) {
        if (format->empty()) format_ = checked(std::string(format_of_file(path).name));
      });
}

}  // namespace ridge::cli
