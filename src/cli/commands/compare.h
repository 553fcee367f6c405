#pragma once

namespace CLI {
class App;
}

namespace ridge {

void add_compare_command(CLI::App& app);

}  // namespace ridge
