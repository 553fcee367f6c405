#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/note.h"
#include "numerics/operand.h"

namespace ridge::numerics {

inline bool concerns_scales(const NoteCode& cause) {
  return cause == NoteCode::scale_inverted || cause == NoteCode::scale_wrong_axis ||
         cause == NoteCode::scale_off_by_one;
}

/// To explain a failed check, Ridge tries common faults. A suspect is an operand as it would be
/// with one of them, and that fault is a cause only if the check then passes.
struct Suspect {
  NoteCode cause;
  /// This text is the same for the same fault in any operand: "the scales doubled".
  std::string change;
  Operand operand;
};

std::vector<Suspect> suspects_of(const Operand& operand);

/// Records that the check passes under `condition`: "with the scales doubled in A".
void add_cause(Notes& causes, const NoteCode& cause, std::string_view condition);

}  // namespace ridge::numerics
