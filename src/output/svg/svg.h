#pragma once

#include <fmt/core.h>

#include <iterator>
#include <string>
#include <string_view>
#include <utility>

namespace ridge::output {

/// This makes text fit for the XML of a picture, whatever its bytes.
std::string xml_text(std::string_view text);

/// An Svg gathers the elements of a picture. Lengths are in pixels, from the top left.
class Svg {
 public:
  /// Adds markup as it is. Text from outside the program must go through xml_text.
  template <class... Args>
  void add(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(markup_), format, std::forward<Args>(args)...);
    markup_ += '\n';
  }

  void text(double x, double y, std::string_view classes, std::string_view text);
  void line(double x1, double y1, double x2, double y2, std::string_view classes);

  const std::string& markup() const { return markup_; }

 private:
  std::string markup_;
};

}  // namespace ridge::output
