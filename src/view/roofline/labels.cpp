#include "view/roofline/labels.h"

#include <fmt/core.h>

#include <vector>

#include "base/number_text.h"
#include "base/text.h"

namespace ridge::view {

std::string level_tag(std::string_view level) {
  const std::vector<std::string_view> words = split(level, ' ');
  if (words.size() == 1 || words.back() == to_lower(words.back())) {
    return std::string(words.front());
  }
  std::string initials;
  for (const std::string_view word : words) initials += word.substr(0, 1);
  return initials;
}

std::string_view source_text(const Roof& roof) { return roof.measured ? "measured" : "data sheet"; }

std::string rate_text(double rate, const Roof& roof) {
  return brief_rate(rate, std::string_view(roof.unit).substr(1));
}

std::string_view operation_text(const Roof& roof) {
  return std::string_view(roof.unit).substr(1, roof.unit.find('/') - 1);
}

std::string intensity_text(double intensity) {
  return intensity < 1e-3 ? fmt::format("{:.2e}", intensity) : brief(intensity);
}

}  // namespace ridge::view
