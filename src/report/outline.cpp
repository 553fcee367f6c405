#include "report/outline.h"

#include "base/text.h"

namespace ridge {

std::string OptionOutline::synopsis() const {
  const std::string text = join(flags, ", ") + ' ' + value + (takes_several ? "..." : "");
  return std::string(trim(text));
}

}  // namespace ridge
