#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ridge::output {

/// A look says how the terminal UI draws a character.
struct Look {
  bool bold = false;
  bool dim = false;
  bool reversed = false;
  /// ANSI numbers these, from 1 for red to 7 for white. 0 is the terminal's own.
  uint8_t color = 0;
};

/// A line is printable text for one row of the screen.
struct Line {
  std::string text;
  /// There is one for each byte.
  std::vector<Look> looks;
  /// This many of its columns lie left of the screen.
  size_t shift = 0;

  void reverse(size_t first_byte, size_t bytes);
  /// Makes it a bar of at least this width.
  void select(size_t width);
  void highlight(std::string_view search);
};

using Lines = std::vector<Line>;

/// Reads back the text of a Page that has colour.
Lines lines_of(std::string_view page_text);

/// Letter case is ignored. Every text matches an empty search.
bool matches(std::string_view text, std::string_view search);

}  // namespace ridge::output
