#include "output/svg/svg.h"

#include <array>

#include "base/text.h"

namespace ridge::output {

std::string xml_text(std::string_view text) {
  // The last two are printable, yet XML forbids them.
  constexpr auto kEscapes =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"&", "&amp;"},
                                                                    {"<", "&lt;"},
                                                                    {">", "&gt;"},
                                                                    {"\"", "&quot;"},
                                                                    {"\ufffe", "\\ufffe"},
                                                                    {"\uffff", "\\uffff"}});
  std::string safe = printable(text);
  for (const auto& [from, to] : kEscapes) safe = replace_all(safe, from, to);
  return safe;
}

void Svg::text(double x, double y, std::string_view classes, std::string_view text) {
  add(R"(<text x="{:.1f}" y="{:.1f}" class="{}">{}</text>)", x, y, classes, xml_text(text));
}

void Svg::line(double x1, double y1, double x2, double y2, std::string_view classes) {
  add(R"(<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}" class="{}"/>)", x1, y1, x2, y2,
      classes);
}

}  // namespace ridge::output
