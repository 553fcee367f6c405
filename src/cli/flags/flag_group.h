#pragma once

#include <CLI/CLI.hpp>
#include <limits>
#include <string>
#include <vector>

namespace ridge::cli {

/// A FlagGroup declares the flags that a command's help lists under one title.
struct FlagGroup {
  CLI::App& command;
  std::string title = command.option_defaults()->get_group();

  /// The help calls the option's value `type`.
  CLI::Option* option(const char* names, auto& value, const char* type, const char* help) const {
    return command.add_option(names, value, help)->type_name(type)->group(title);
  }
  CLI::Option* flag(const char* names, bool& value, const char* help) const {
    return command.add_flag(names, value, help)->group(title);
  }
};

inline CLI::Validator one_of(const std::vector<std::string>& words) {
  return CLI::IsMember(words, CLI::ignore_case);
}

/// The range is checked, but kept out of the help.
template <class Number>
CLI::Validator in_range(Number least, Number most = std::numeric_limits<Number>::max()) {
  return CLI::Range(least, most).description("");
}

}  // namespace ridge::cli
