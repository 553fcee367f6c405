#pragma once

#include <map>
#include <string>
#include <vector>

namespace ridge {

struct Command {
  /// The program, looked up in PATH unless it has a slash, and then its arguments.
  std::vector<std::string> arguments;
  /// Variables to set on top of this process's own.
  std::map<std::string, std::string> environment;
  /// This process's variables that start so are not passed on.
  std::string withheld_prefix;
  /// What messages call it, if the program only starts another.
  std::string label;
};

/// Runs a command with no shell and on this process's standard streams. Throws unless it starts
/// and ends with status 0.
///
/// Ctrl-C and SIGTERM end the command and then throw, so that the caller can clean up after it.
void run_to_success(const Command& command);

}  // namespace ridge
