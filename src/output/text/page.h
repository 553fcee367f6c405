#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "view/tone.h"

namespace ridge::output {

using view::Tone;

/// A terminal is where a page of text will be shown.
struct Terminal {
  /// The default is enough for every column of a table.
  size_t width = 132;
  bool color = false;

  /// Takes the width of standard output if it is a terminal, else $COLUMNS if set. There is colour
  /// only on a terminal, and not under $NO_COLOR.
  static Terminal of_standard_output();

  /// Sentences are hard to read in longer lines than this leaves.
  Terminal for_prose() const { return {std::min<size_t>(width, 100), color}; }
};

/// A page holds text for a terminal. All that is added is made printable first, so no caller can
/// let a kernel's name through as a command.
class Page {
 public:
  explicit Page(const Terminal& terminal) : terminal_(terminal) {}

  size_t width() const { return terminal_.width; }

  Page& add(std::string_view text, Tone tone = Tone::kPlain);
  Page& pad(size_t spaces);
  /// Also drops the line's trailing spaces.
  void end_line();

  void line(std::string_view text, Tone tone = Tone::kPlain) { add(text, tone).end_line(); }
  /// Wraps at the page's width. The first line starts with `lead`, and the rest line up under it.
  void paragraph(std::string_view lead, std::string_view text, Tone tone = Tone::kPlain);
  /// Wraps the rest of a line that has reached column `indent`. Each line but the last
  /// ends in `line_end`, as those of a shell command must.
  void hang(size_t indent, std::string_view text, Tone tone, std::string_view line_end = "");

  const std::string& text() const { return text_; }

 private:
  Terminal terminal_;
  std::string text_;
};

}  // namespace ridge::output
