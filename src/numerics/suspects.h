#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/note.h"
#include "numerics/operand.h"

namespace ridge {

/// The usual causes of a failure. Those of the scales come last.
enum class Cause {
  kOtherEncoding,
  kSwappedNibbles,
  kTruncation,
  kScaleInverted,
  kScaleAxis,
  kScaleExponent,
};

inline bool concerns_scales(Cause cause) { return cause >= Cause::kScaleInverted; }

/// An operand as it would be with one fault. The fault is a cause only if the check then passes.
struct Suspect {
  Cause cause;
  /// The same for the same fault in any operand: "the scales doubled".
  std::string change;
  Operand operand;
};

std::vector<Suspect> suspects_of(const Operand& operand);

/// Records that the check passes under `condition`: "with the scales doubled in A".
void add_cause(Notes& causes, Cause cause, std::string_view condition);

}  // namespace ridge
