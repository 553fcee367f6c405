#include "cli/outline.h"

#include <algorithm>

#include "base/text.h"
#include "cli/invocation.h"

namespace ridge::cli {
namespace {

/// CLI11 appends a validator's words to the name of the type: "FORMAT:{txt,json}".
void read_type_name(std::string_view type, OptionOutline& option) {
  const size_t open = type.find('{');
  option.value = type.substr(0, open == std::string_view::npos ? open : type.rfind(':', open));
  if (open == std::string_view::npos) return;
  for (const std::string_view word : split(type.substr(open + 1, type.find('}') - open - 1), ',')) {
    option.choices.emplace_back(word);
  }
}

OptionOutline outline_of_option(const CLI::Option& option) {
  OptionOutline outline{.description = option.get_description()};
  for (const std::string& name : option.get_snames()) outline.flags.push_back('-' + name);
  for (const std::string& name : option.get_lnames()) outline.flags.push_back("--" + name);
  if (option.get_items_expected_max() > 0) read_type_name(option.get_type_name(), outline);
  if (option.get_positional()) outline.value = option.get_name(/*positional=*/true);
  outline.takes_several = option.get_allow_extra_args() && option.get_items_expected_max() > 1;
  return outline;
}

std::vector<OptionGroup> option_groups(const CLI::App& command) {
  std::vector<OptionGroup> groups = {{"Arguments"}};
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty()) continue;
    const std::string title = option->get_positional() ? "Arguments" : option->get_group();
    auto group = std::ranges::find(groups, title, &OptionGroup::title);
    if (group == groups.end()) group = groups.insert(group, {title});
    group->options.push_back(outline_of_option(*option));
  }
  if (groups.front().options.empty()) groups.erase(groups.begin());
  return groups;
}

std::string full_name_of(const CLI::App& command) {
  const CLI::App* parent = command.get_parent();
  return (parent == nullptr ? "" : full_name_of(*parent) + ' ') + command.get_name();
}

std::string usage_of(const CLI::App& command) {
  std::string usage = "[OPTIONS]";
  for (const CLI::Option* option : command.get_options(&CLI::Option::get_positional)) {
    const std::string name = outline_of_option(*option).synopsis();
    usage += option->get_required() ? ' ' + name : " [" + name + ']';
  }
  return runs_application(command.get_name()) ? usage + " -- APP [ARGS...]" : usage;
}

}  // namespace

CommandOutline outline_of(const CLI::App& command) {
  CommandOutline outline{.name = command.get_name(),
                         .full_name = full_name_of(command),
                         .usage = usage_of(command),
                         .description = command.get_description(),
                         .groups = option_groups(command),
                         .examples = examples_of(command.get_name())};
  const std::string footer = command.get_footer();
  for (const std::string_view line : split(footer, '\n')) {
    if (!line.empty()) outline.notes.emplace_back(line);
  }
  const auto is_shown = [](const CLI::App* below) { return !below->get_group().empty(); };
  for (const CLI::App* below : command.get_subcommands(is_shown)) {
    outline.commands.push_back(outline_of(*below));
  }
  if (!outline.commands.empty()) outline.usage = "COMMAND " + outline.usage;
  return outline;
}

}  // namespace ridge::cli
