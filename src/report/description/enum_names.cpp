#include "report/description/enum_names.h"

#include "base/text.h"

namespace ridge::inline report {

std::string snake_case(std::string_view enumerator) {
  std::string name;
  for (const char letter : enumerator.substr(1)) {
    if (letter >= 'A' && letter <= 'Z' && !name.empty()) name += '_';
    name += letter;
  }
  return to_lower(name);
}

}  // namespace ridge::inline report
