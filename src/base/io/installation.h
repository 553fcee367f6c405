#pragma once

#include <filesystem>
#include <string_view>

namespace ridge::inline base {

/// This finds one of Ridge's own libraries or programs, in the build tree or where it is installed.
std::filesystem::path installed_file(std::string_view name);

/// Loads a symbol of one of Ridge's modules, which stays loaded. Throws an InputError that ends
/// with `advice` if it cannot be had.
void* module_symbol(std::string_view module, const char* symbol, std::string_view advice);

}  // namespace ridge::inline base
