#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/file.h"
#include "catalog/chip.h"
#include "catalog/definitions.h"

namespace ridge::inline catalog {

/// The catalog holds what Ridge knows of chips, metrics, panels and rules: all of data/, and any
/// files of the user's.
class Catalog {
 public:
  explicit Catalog(const std::vector<fs::path>& user_files = {}, Ids ids = Ids::kOwn);

  /// Returns null if no family takes this architecture in. The chip lives as long as the catalog.
  const Chip* find_chip(std::string_view arch) const;
  /// Suits what a user typed: takes a model's name too, and throws a UsageError with the choices.
  const Chip& chip(std::string_view arch) const;

  std::vector<std::string> listed_architectures() const;
  const Definitions& definitions() const { return definitions_; }

 private:
  std::vector<const Family*> lineage_of(const Family& family) const;
  std::vector<const Family*> find_lineage(const std::string& arch) const;
  void check_family_names() const;

  Definitions definitions_;
  Ids ids_;
  mutable std::mutex chips_mutex_;
  mutable std::map<std::string, std::unique_ptr<Chip>> chips_;
};

}  // namespace ridge::inline catalog
