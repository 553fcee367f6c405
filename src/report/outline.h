#pragma once

#include <string>
#include <vector>

#include "base/text.h"

namespace ridge::inline report {

/// A flag, or an argument that is known by its position.
struct OptionOutline {
  /// "-p" and "--path". Empty for an argument.
  std::vector<std::string> flags;
  /// What its value is called: "DIR". Empty if it takes none.
  std::string value;
  std::string description;
  /// Empty unless it takes only certain words.
  std::vector<std::string> choices;
  /// Whether further words are values of it too.
  bool takes_several = false;

  /// "-p, --path DIR...".
  std::string synopsis() const {
    return std::string(trim(join(flags, ", ") + ' ' + value + (takes_several ? "..." : "")));
  }
};

struct OptionGroup {
  std::string title;
  std::vector<OptionOutline> options;
};

/// A command as its parser knows it. Help, the manual and completion are all made from this.
struct CommandOutline {
  std::string name;
  /// "ridge analyze".
  std::string full_name;
  /// What follows the full name: "[OPTIONS] BEFORE [AFTER]".
  std::string usage;
  std::string description;
  std::vector<OptionGroup> groups;
  /// Paragraphs.
  std::vector<std::string> notes;
  std::vector<std::string> examples;
  std::vector<CommandOutline> commands;

  /// Calls `visit` for this command and all below it.
  template <class Visit>
  void walk(const Visit& visit) const {
    visit(*this);
    for (const CommandOutline& command : commands) command.walk(visit);
  }
};

}  // namespace ridge::inline report
