// These functions run another program, pass interrupts on to it, and tell how it ended.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace ridge::inline base {

struct Command {
  /// The program, looked up in PATH unless it has a slash, and then its arguments.
  std::vector<std::string> arguments;
  /// Variables to set on top of this process's own.
  std::map<std::string, std::string> environment;
  /// This process's variables that start so are not passed on.
  std::string withheld_prefix;
  /// What messages call it, if the program only starts another.
  std::string label;
  /// It saves its work on SIGTERM and would lose it on SIGHUP, so it gets the one for the other.
  bool terminate_on_hangup = false;
};

/// How a command ended.
struct Ending {
  /// This reads like "./app failed with status 7". It is empty after an undisturbed success.
  std::string failure;
  /// This process was asked to end, and so was the command, whatever its status then was.
  bool interrupted = false;
  /// This is the signal that killed a command that was not interrupted, or 0.
  int signal = 0;

  bool is_success() const { return failure.empty(); }
  /// Throws an Error that says how it ended, unless that was with success.
  void require_success() const;
};

/// Runs a command with no shell and on this process's standard streams. Throws if it cannot start.
///
/// An interrupt (base/process/interrupt.h) reaches each of the command's processes once, whether it
/// was sent to the process group or to this process alone. All of them are then waited for.
Ending run_to_end(const Command& command);

inline void run_to_success(const Command& command) { run_to_end(command).require_success(); }

}  // namespace ridge::inline base
