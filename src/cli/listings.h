#pragma once

#include <optional>
#include <string>

#include "catalog/catalog.h"

namespace CLI {
class App;
}

namespace ridge {

/// --list-metrics and --list-blocks, which rocprof-compute takes before and after any command.
class ListingFlags {
 public:
  void add_to(CLI::App& command);

  bool given() const { return metrics_.has_value() || blocks_.has_value(); }
  /// The architecture that the user named, or empty.
  std::string arch() const { return metrics_.value_or(blocks_.value_or("")); }
  void print_for(const Chip& chip) const;

 private:
  std::optional<std::string> metrics_;
  std::optional<std::string> blocks_;
};

}  // namespace ridge
