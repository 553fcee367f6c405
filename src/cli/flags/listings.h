#pragma once

#include <CLI/CLI.hpp>
#include <optional>
#include <string>

#include "catalog/catalog.h"
#include "report/machine.h"

namespace ridge::cli {

/// ListingFlags holds --specs, --list-metrics and --list-blocks, which rocprof-compute takes before
/// and after any command.
class ListingFlags {
 public:
  void add_to(CLI::App& command);

  bool given() const { return specs_ || metrics_.has_value() || blocks_.has_value(); }
  /// Gives the architecture that the user named, or empty.
  std::string arch() const { return metrics_.value_or(blocks_.value_or("")); }
  /// Prints for the architecture named, or else for this machine's GPU.
  void print_for_machine(const Catalog& catalog) const;
  void print_for(const GpuReport& gpu, const Catalog& catalog) const;

 private:
  void print_for(const Chip& chip) const;

  bool specs_ = false;
  std::optional<std::string> metrics_;
  std::optional<std::string> blocks_;
};

}  // namespace ridge::cli
