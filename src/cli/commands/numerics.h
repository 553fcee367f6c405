#pragma once

namespace CLI {
class App;
}

namespace ridge::cli {

void add_numerics_command(CLI::App& app);

}  // namespace ridge::cli
