#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "output/text/page.h"

namespace ridge {

/// A table of aligned columns.
class Grid {
 public:
  enum class Align {
    kLeft,
    kRight,
    /// Left, and cut short if the table would not fit the page.
    kElastic,
  };

  struct Column {
    std::string heading;
    Align align = Align::kLeft;
    /// Left out, before anything is cut, if the table would not fit the page.
    bool optional = false;
    /// Left out only if the table would not fit even with its cuts.
    bool spare = false;
  };

  explicit Grid(std::vector<Column> columns) : columns_(std::move(columns)) {}

  /// Cells fill the rows from left to right.
  Grid& add(std::string_view text, Style style = Style::kPlain);

  /// Leaves out columns whose cells are all empty.
  void draw(Page& page, size_t indent = 2) const;

 private:
  struct Cell {
    std::string text;
    size_t width = 0;
    Style style = Style::kPlain;
  };

  std::vector<size_t> column_widths(size_t room) const;
  void draw_row(Page& page, const Cell* cells, const std::vector<size_t>& widths,
                size_t indent) const;

  std::vector<Column> columns_;
  std::vector<Cell> cells_;
};

}  // namespace ridge
