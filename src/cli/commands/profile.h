#pragma once

#include <span>
#include <string>

namespace CLI {
class App;
}

namespace ridge::cli {

/// `application` is all that followed "--".
void add_profile_command(CLI::App& app, std::span<const std::string> application);

}  // namespace ridge::cli
