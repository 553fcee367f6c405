#pragma once

#include <map>
#include <string>

#include "catalog/catalog.h"

namespace ridge::cli {

/// No list in data/ could keep up with the rules, so this set is whatever they use.
inline constexpr const char* kVerdictSet = "verdict";

/// What `profile --set` takes, each with its title.
inline std::map<std::string, std::string> offered_sets(const Catalog& catalog) {
  std::map<std::string, std::string> sets = catalog.definitions().set_titles;
  sets[kVerdictSet] = "What the first screen needs";
  return sets;
}

}  // namespace ridge::cli
