#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace ridge {

enum class Style { kPlain, kBold, kDim, kHeading, kWarning, kGood, kBad };

struct Terminal {
  /// By default, enough for every column of a table.
  size_t width = 132;
  bool color = false;

  /// The width of standard output if it is a terminal, else $COLUMNS if set. Colour only on a
  /// terminal, and not under $NO_COLOR.
  static Terminal of_standard_output();
};

/// Text for a terminal. All that is added is made printable first, so no caller can let a kernel's
/// name through as a command.
class Page {
 public:
  explicit Page(const Terminal& terminal) : terminal_(terminal) {}

  size_t width() const { return terminal_.width; }

  Page& add(std::string_view text, Style style = Style::kPlain);
  Page& pad(size_t spaces);
  /// Also drops the line's trailing spaces.
  void end_line();

  void line(std::string_view text, Style style = Style::kPlain) { add(text, style).end_line(); }
  /// A title, after an empty line.
  void section(std::string_view title) {
    end_line();
    line(title, Style::kBold);
  }
  /// An indented aside, such as how many rows a list left out.
  void remark(std::string_view text) { paragraph("  ", text, Style::kDim); }
  /// Wraps at the page's width. The first line starts with `lead`, and the rest line up under it.
  void paragraph(std::string_view lead, std::string_view text, Style style = Style::kPlain);

  /// Likewise for a shell command, whose lines are joined by backslashes.
  void command(std::string_view lead, std::string_view text);

  const std::string& text() const { return text_; }

 private:
  void wrap(std::string_view lead, std::string_view text, std::string_view line_end, Style style);

  Terminal terminal_;
  std::string text_;
};

}  // namespace ridge
