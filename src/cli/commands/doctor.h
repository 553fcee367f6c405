#pragma once

namespace CLI {
class App;
}

namespace ridge {

void add_doctor_command(CLI::App& app);

}  // namespace ridge
