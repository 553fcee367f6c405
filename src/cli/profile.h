#pragma once

namespace CLI {
class App;
}

namespace ridge {

void add_profile_command(CLI::App& app);

}  // namespace ridge
