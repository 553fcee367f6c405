#pragma once

namespace CLI {
class App;
}

namespace ridge {

void add_numerics_command(CLI::App& app);

}  // namespace ridge
