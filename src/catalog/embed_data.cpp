// Build tool. Usage: embed_data OUTPUT.cpp DATA_FOLDER FILE...
// Writes the definition of kBuiltinData: one JSON object that maps each file's name to its content.

#include <fmt/core.h>

#include <exception>
#include <nlohmann/json.hpp>
#include <span>

#include "catalog/yaml.h"

int main(int argc, char** argv) {
  using namespace ridge;
  try {
    const std::span arguments(argv, static_cast<size_t>(argc));
    nlohmann::ordered_json data;
    for (const char* name : arguments.subspan(3)) {
      data[name] = read_yaml(fs::path(arguments[2]) / name);
    }
    write_file(arguments[1], fmt::format("#include \"catalog/builtin_data.h\"\n"
                                         "const std::string_view ridge::kBuiltinData = "
                                         "R\"ridge({})ridge\";\n",
                                         data.dump()));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
