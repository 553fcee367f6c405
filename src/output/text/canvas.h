#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "output/text/page.h"

namespace ridge::output {

/// A canvas is a picture of terminal cells, with the origin at the top left. It grows downwards as
/// it is drawn on, and drops what falls outside its width. Text hides lines, and lines hide dots.
class Canvas {
 public:
  /// A cell holds this many dots.
  static constexpr int kDotsAcross = 2;
  static constexpr int kDotsDown = 4;

  explicit Canvas(int width) : width_(width) {}

  int width() const { return width_; }

  /// Each character takes one cell.
  void text(int x, int y, std::string_view text, Tone tone = Tone::kPlain);
  /// Lines include both ends, and join where they meet.
  void horizontal(int x1, int x2, int y);
  void vertical(int x, int y1, int y2);
  /// The place is in dots, not cells.
  void dot(int x, int y);

  /// Says whether these cells are inside the width and hold nothing but dots.
  bool is_free(int x, int y, int length) const;

  void draw(Page& page, size_t indent) const;

 private:
  struct Cell {
    std::string character;
    Tone tone = Tone::kPlain;
    /// This has a bit for each side that a line leaves by.
    uint8_t sides = 0;
    /// These bits are those of Unicode's Braille patterns.
    uint8_t dots = 0;

    void append_to(std::string& text) const;
  };

  Cell& at(int x, int y);

  int width_;
  std::vector<std::vector<Cell>> rows_;
  Cell outside_;
};

/// Counts the cells that text takes.
int columns_of(std::string_view text);

}  // namespace ridge::output
