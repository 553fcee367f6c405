#pragma once

// These functions handle the parts of a command line that belong to no single command.

#include <CLI/CLI.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace ridge::cli {

/// Says whether the program was started through a link of that name, and so probably by a script
/// that expects the original's output.
bool called_as_rocprof_compute();

/// Says whether a command is followed by "--" and a program to measure.
bool runs_application(std::string_view command);

/// Takes the program to measure off the end of the command line. The parser must not see it: a list
/// such as "-b 5 7" would swallow the "--", and "[a,b]" would be split in two.
std::vector<std::string> take_application(int& argc, char** argv);

/// Adds the flags that rocprof-compute takes both before and after a command. The commands must
/// all be there.
void add_general_flags(CLI::App& app);

}  // namespace ridge::cli
