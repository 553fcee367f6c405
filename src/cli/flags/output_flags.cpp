#include "cli/flags/output_flags.h"

#include <algorithm>

#include "base/text.h"
#include "cli/flags/flag_group.h"
#include "cli/flags/result_flags.h"
#include "view/metrics.h"

namespace ridge::cli {
namespace {

const NamedFormat& output_format_named(std::string_view name) {
  return *std::ranges::find(kOutputFormats, name, &NamedFormat::name);
}

}  // namespace

void OutputFlags::add_to(CLI::App& command) {
  const FlagGroup group{command, "Output"};
  std::vector<std::string> formats;
  for (const NamedFormat& one : kOutputFormats) formats.emplace_back(one.name);
  group
      .option(
          "--output-format", format_, "FORMAT",
          "txt (default), markdown, json, csv, html, svg, perfetto, db for ROCm Optiq, or workload "
          "to convert")
      ->transform(one_of(formats))
      ->excludes("--value");
  const auto follow_extension = [this, &command](const std::string& path) {
    if (command.count("--output-format") + command.count("--value") > 0) return;
    format_ = format_of_file(path).name;
  };
  auto* name =
      group.option("--output-name", name_, "NAME", "Write to NAME.FORMAT, not to standard output")
          ->each(follow_extension);
  group.option("-o,--output", file_, "PATH", "Write to this path, in the format of its extension")
      ->each(follow_extension)
      ->excludes(name);
  group.flag("--overwrite", overwrite_, "Let a converted workload replace another");
  group
      .option("--cols", columns_, "N",
              "Show only these columns: 0 metric, 1 value, 2 min, 3 median, 4 max, 5 unit, 6 "
              "peak, 7 percent of peak")
      ->delimiter(',')
      ->check(in_range(size_t{0}, view::kMetricColumns.size() - 1));
  group.option("--include-cols", extra_columns_, "NAME", "Add the column Description")
      ->check(one_of({"Description"}));
}

OutputFormat OutputFlags::format() const { return output_format_named(format_).format; }

fs::path OutputFlags::path() const {
  if (name_.empty()) return file_;
  const std::string extension(output_format_named(format_).extension);
  return to_lower(name_).ends_with(extension) ? name_ : name_ + extension;
}

output::TextOptions OutputFlags::adapt(output::TextOptions options) const {
  options.terminal = terminal_for(path(), format() == OutputFormat::kText);
  options.columns = columns_;
  options.descriptions = !extra_columns_.empty();
  return options;
}

}  // namespace ridge::cli
