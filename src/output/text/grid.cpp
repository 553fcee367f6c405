#include "output/text/grid.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace ridge {
namespace {

constexpr size_t kGap = 2;
constexpr size_t kLeastElasticWidth = 24;

}  // namespace

Grid& Grid::add(std::string_view text, Style style) {
  std::string safe = printable(text);
  const size_t width = display_width(safe);
  cells_.push_back({std::move(safe), width, style});
  return *this;
}

std::vector<size_t> Grid::column_widths(size_t room) const {
  std::vector<size_t> widths(columns_.size());
  for (size_t i = 0; i < cells_.size(); ++i) {
    size_t& width = widths[i % widths.size()];
    width = std::max(width, cells_[i].width);
  }
  size_t total = 0;
  for (size_t i = 0; i < widths.size(); ++i) {
    if (widths[i] == 0) continue;
    widths[i] = std::max(widths[i], display_width(columns_[i].heading));
    total += widths[i] + (total > 0 ? kGap : 0);
  }
  const bool too_wide = total > room;
  for (size_t i = 0; i < widths.size() && too_wide; ++i) {
    if (columns_[i].optional && widths[i] > 0) total -= std::exchange(widths[i], 0) + kGap;
  }
  const auto most_cut = [&](size_t i) {
    const bool is_elastic = columns_[i].align == Align::kElastic;
    return is_elastic ? widths[i] - std::min(widths[i], kLeastElasticWidth) : 0;
  };
  size_t all_cuts = 0;
  for (size_t i = 0; i < widths.size(); ++i) all_cuts += most_cut(i);
  for (size_t i = 0; i < widths.size() && total > room + all_cuts; ++i) {
    if (columns_[i].spare && widths[i] > 0) total -= std::exchange(widths[i], 0) + kGap;
  }
  for (size_t i = 0; i < widths.size() && total > room; ++i) {
    const size_t cut = std::min(total - room, most_cut(i));
    widths[i] -= cut;
    total -= cut;
  }
  return widths;
}

void Grid::draw_row(Page& page, const Cell* cells, const std::vector<size_t>& widths,
                    size_t indent) const {
  page.pad(indent);
  for (size_t i = 0; i < widths.size(); ++i) {
    if (widths[i] == 0) continue;
    const Cell& cell = cells[i];
    if (cell.width > widths[i]) {
      const std::string cut = elide(cell.text, widths[i]);
      page.add(cut, cell.style).pad(widths[i] - display_width(cut));
    } else if (columns_[i].align == Align::kRight) {
      page.pad(widths[i] - cell.width).add(cell.text, cell.style);
    } else {
      page.add(cell.text, cell.style).pad(widths[i] - cell.width);
    }
    page.pad(kGap);
  }
  page.end_line();
}

void Grid::draw(Page& page, size_t indent) const {
  const std::vector<size_t> widths = column_widths(page.width() - indent);
  if (std::ranges::any_of(columns_, [](const Column& column) { return !column.heading.empty(); })) {
    std::vector<Cell> headings;
    headings.reserve(columns_.size());
    for (const Column& column : columns_) {
      headings.push_back({column.heading, display_width(column.heading), Style::kDim});
    }
    draw_row(page, headings.data(), widths, indent);
  }
  for (size_t first = 0; first < cells_.size(); first += columns_.size()) {
    draw_row(page, &cells_[first], widths, indent);
  }
}

}  // namespace ridge
