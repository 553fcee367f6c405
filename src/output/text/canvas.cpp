#include "output/text/canvas.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"

namespace ridge::output {
namespace {

enum Side : uint8_t { kUp = 1, kDown = 2, kLeft = 4, kRight = 8 };

/// Indexed by a set of sides.
constexpr auto kJoints = std::to_array<std::string_view>(
    {" ", "│", "│", "│", "─", "┘", "┐", "┤", "─", "└", "┌", "├", "─", "┴", "┬", "┼"});

constexpr uint8_t kBrailleBits[Canvas::kDotsDown][Canvas::kDotsAcross] = {
    {0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};

bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

}  // namespace

int columns_of(std::string_view text) { return static_cast<int>(display_width(text)); }

void Canvas::Cell::append_to(std::string& text) const {
  if (!character.empty()) {
    text += character;
  } else if (sides != 0 || dots == 0) {
    text += kJoints.at(sides);
  } else {
    // U+2800 plus the dots, in UTF-8.
    text += {'\xe2', static_cast<char>(0xa0 | dots >> 6), static_cast<char>(0x80 | (dots & 0x3f))};
  }
}

Canvas::Cell& Canvas::at(int x, int y) {
  if (x < 0 || x >= width_ || y < 0) return outside_;
  while (y >= std::ssize(rows_)) rows_.emplace_back(width_);
  return rows_[y][x];
}

void Canvas::text(int x, int y, std::string_view text, Tone tone) {
  for (; !text.empty(); ++x) {
    size_t size = 1;
    while (size < text.size() && continues_character(text[size])) ++size;
    at(x, y) = {std::string(text.substr(0, size)), tone};
    text.remove_prefix(size);
  }
}

void Canvas::horizontal(int x1, int x2, int y) {
  for (int x = std::min(x1, x2); x < std::max(x1, x2); ++x) {
    at(x, y).sides |= kRight;
    at(x + 1, y).sides |= kLeft;
  }
}

void Canvas::vertical(int x, int y1, int y2) {
  for (int y = std::min(y1, y2); y < std::max(y1, y2); ++y) {
    at(x, y).sides |= kDown;
    at(x, y + 1).sides |= kUp;
  }
}

void Canvas::dot(int x, int y) {
  if (x < 0 || y < 0) return;
  at(x / kDotsAcross, y / kDotsDown).dots |= kBrailleBits[y % kDotsDown][x % kDotsAcross];
}

bool Canvas::is_free(int x, int y, int length) const {
  if (x < 0 || x + length > width_ || y < 0) return false;
  if (y >= std::ssize(rows_)) return true;
  const auto first = rows_[y].begin() + x;
  return std::all_of(first, first + length,
                     [](const Cell& cell) { return cell.character.empty() && cell.sides == 0; });
}

void Canvas::draw(Page& page, size_t indent) const {
  std::string run;
  for (const std::vector<Cell>& row : rows_) {
    page.pad(indent);
    Tone tone = Tone::kPlain;
    for (const Cell& cell : row) {
      if (cell.tone != tone) {
        page.add(run, std::exchange(tone, cell.tone));
        run.clear();
      }
      cell.append_to(run);
    }
    page.line(run, tone);
    run.clear();
  }
}

}  // namespace ridge::output
