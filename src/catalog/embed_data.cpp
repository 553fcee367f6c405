// The build runs this tool to write the definition of builtin_data(), as
// embed_data OUTPUT.cpp DATA_FOLDER FILE...

#include <fmt/core.h>

#include <exception>
#include <span>
#include <string>

#include "catalog/yaml.h"

int main(int argc, char** argv) {
  using namespace ridge;
  try {
    const std::span arguments(argv, static_cast<size_t>(argc));
    std::string source =
        "#include \"catalog/builtin_data.h\"\n"
        "using namespace std::literals;\n"
        "constexpr ridge::DataFile kFiles[] = {\n";
    for (const char* name : arguments.subspan(3)) {
      source += fmt::format("{{\"{}\", R\"ridge({})ridge\"sv}},\n", name,
                            yaml_as_json(fs::path(arguments[2]) / name));
    }
    source += "};\nstd::span<const ridge::DataFile> ridge::builtin_data() { return kFiles; }\n";
    write_file(arguments[1], source);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
