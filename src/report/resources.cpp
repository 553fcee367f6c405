#include "report/resources.h"

#include <array>

namespace ridge {

std::string_view to_string(ResourceOutcome outcome) {
  constexpr auto kWords =
      std::to_array<std::string_view>({"worse", "mixed", "better", "changed", "added", "removed"});
  return kWords.at(static_cast<size_t>(outcome));
}

}  // namespace ridge
