#include "report/outline.h"

#include "base/text.h"

namespace ridge::inline report {

std::string OptionOutline::synopsis() const {
  const std::string text = join(flags, ", ") + ' ' + value + (takes_several ? "..." : "");
  return std::string(trim(text));
}

}  // namespace ridge::inline report
