#pragma once

#include <string>
#include <vector>

namespace ridge {

/// Something about the data that a reader of the numbers must know. It travels with the result.
struct Note {
  /// Stable, for programs: "topology_repaired".
  std::string code;
  std::string message;

  bool operator==(const Note&) const = default;
};

using Notes = std::vector<Note>;

}  // namespace ridge
