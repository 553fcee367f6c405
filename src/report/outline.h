#pragma once

// An outline describes a command's flags. Help, the manual and completion are all made from it.

#include <string>
#include <vector>

#include "base/text.h"

namespace ridge::inline report {

/// An OptionOutline describes a flag, or an argument that is known by its position.
struct OptionOutline {
  /// These are its names, such as "-p" and "--path". An argument has none.
  std::vector<std::string> flags;
  /// The help calls its value this, as in "DIR". It is empty if the flag takes none.
  std::string value;
  std::string description;
  /// This is empty unless it takes only certain words.
  std::vector<std::string> choices;
  /// Further words are values of it too.
  bool takes_several = false;

  /// Gives a text like "-p, --path DIR...".
  std::string synopsis() const {
    return std::string(trim(join(flags, ", ") + ' ' + value + (takes_several ? "..." : "")));
  }
};

struct OptionGroup {
  std::string title;
  std::vector<OptionOutline> options;
};

/// A CommandOutline describes a command as its parser knows it.
struct CommandOutline {
  std::string name;
  /// This reads like "ridge analyze".
  std::string full_name;
  /// This follows the full name: "[OPTIONS] BEFORE [AFTER]".
  std::string usage;
  std::string description;
  std::vector<OptionGroup> groups;
  /// Each note is a paragraph.
  std::vector<std::string> notes;
  std::vector<std::string> examples;
  std::vector<CommandOutline> commands;

  /// Calls `visit` for this command and all below it.
  void walk(const auto& visit) const {
    visit(*this);
    for (const CommandOutline& command : commands) command.walk(visit);
  }
};

}  // namespace ridge::inline report
