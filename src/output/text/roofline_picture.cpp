#include "output/text/roofline_picture.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "output/text/canvas.h"
#include "view/roofline/labels.h"
#include "view/roofline/plot.h"

namespace ridge::output {
namespace {

using view::PlotLine;
using view::Spot;

constexpr int kPlotIndent = 2;
constexpr int kMostPlotWidth = 96;
constexpr int kRows = view::kPlotRows;
/// Of the vertical axis, after the longest tick: "100 T".
constexpr int kAxisColumn = 6;

/// The plot of one kind of work.
class Picture {
 public:
  Picture(const view::Plot& plot, int width)
      : plot_(plot), canvas_(width), columns_(width - kAxisColumn - 1) {
    draw_axes();
    for (const PlotLine& line : plot_.slopes) draw_line(line);
    for (const PlotLine& line : plot_.ceilings) draw_line(line);
    draw_points();
    for (const PlotLine& line : plot_.ceilings) label_ceiling(line);
    for (const PlotLine& line : plot_.slopes) label_slope(line);
  }

  const Canvas& canvas() const { return canvas_; }

 private:
  /// The first row is for labels.
  static constexpr int kTop = 1;
  static constexpr int kAxisRow = kTop + kRows;

  /// The points that fall in one cell.
  struct Mark {
    int x = 0;
    std::string label;
  };

  const std::vector<view::PlotPoint>& points() const { return plot_.series.front().work.points; }

  int dot_x(double x) const {
    return (kAxisColumn + 1) * Canvas::kDotsAcross +
           static_cast<int>(std::lround(x * (columns_ * Canvas::kDotsAcross - 1)));
  }
  static int dot_y(double y) {
    return kTop * Canvas::kDotsDown +
           static_cast<int>(std::lround((1 - y) * (kRows * Canvas::kDotsDown - 1)));
  }
  int column(double x) const { return dot_x(x) / Canvas::kDotsAcross; }
  static int row(double y) { return dot_y(y) / Canvas::kDotsDown; }

  static Spot along(const PlotLine& line, double share) {
    return {std::lerp(line.from.x, line.to.x, share), std::lerp(line.from.y, line.to.y, share)};
  }

  void draw_axes() {
    canvas_.vertical(kAxisColumn, kTop, kAxisRow);
    canvas_.horizontal(kAxisColumn, canvas_.width() - 1, kAxisRow);
    canvas_.text(0, 0, plot_.y_unit, Tone::kMuted);
    for (const auto& [position, text] : view::thinned(plot_.y_ticks, kRows / 2)) {
      canvas_.text(kAxisColumn - 1 - columns_of(text), row(position), text, Tone::kMuted);
      canvas_.text(kAxisColumn, row(position), "┤");
    }
    constexpr int kColumnsPerTick = 7;
    const auto most_ticks = static_cast<size_t>(columns_ / kColumnsPerTick);
    for (const auto& [position, text] : view::thinned(plot_.x_ticks, most_ticks)) {
      const int x =
          std::min(column(position) - columns_of(text) / 2, canvas_.width() - columns_of(text));
      canvas_.text(x, kAxisRow + 1, text, Tone::kMuted);
      canvas_.text(column(position), kAxisRow, "┬");
    }
    const std::string& title = plot_.x_unit;
    canvas_.text(canvas_.width() - columns_of(title), kAxisRow + 2, title, Tone::kMuted);
  }

  void draw_line(const PlotLine& line) {
    const int steps =
        std::max({dot_x(line.to.x) - dot_x(line.from.x), dot_y(line.from.y) - dot_y(line.to.y), 1});
    for (int step = 0; step <= steps; ++step) {
      const Spot spot = along(line, static_cast<double>(step) / steps);
      canvas_.dot(dot_x(spot.x), dot_y(spot.y));
    }
  }

  /// From left to right.
  std::vector<Mark> marks() const {
    std::vector<Mark> marks;
    for (const view::PlotPoint& point : points()) {
      const int x = column(point.at.x);
      const std::string tag = view::level_tag(point.level);
      if (const auto same = std::ranges::find(marks, x, &Mark::x); same != marks.end()) {
        same->label += ',' + tag;
      } else {
        marks.push_back({x, tag});
      }
    }
    std::ranges::sort(marks, {}, &Mark::x);
    return marks;
  }

  /// The points share a row and often touch, so their labels hang from them in steps.
  void draw_points() {
    std::vector<Mark> all = marks();
    const bool rightwards = std::ranges::all_of(all, [&](const Mark& mark) {
      return mark.x + 2 + columns_of(mark.label) <= canvas_.width();
    });
    if (rightwards) std::ranges::reverse(all);
    const int y = row(points().front().at.y);
    for (const Mark& mark : all) {
      const std::string text = rightwards ? "└ " + mark.label : mark.label + " ┘";
      const int x = rightwards ? mark.x : mark.x + 1 - columns_of(text);
      int label_y = y + 1;
      while (label_y + 1 < kAxisRow && !canvas_.is_free(x, label_y, columns_of(text))) ++label_y;
      canvas_.vertical(mark.x, y, label_y);
      canvas_.text(x, label_y, text, Tone::kAccent);
      canvas_.text(mark.x, y, "●", Tone::kAccent);
    }
  }

  void label_ceiling(const PlotLine& line) {
    const std::string& name = line.names.front();
    for (const std::string& text :
         {fmt::format("{} {} ({})", name, line.rate, line.source), name}) {
      const int x = canvas_.width() - columns_of(text);
      for (int y = row(line.to.y) - 1; y >= 0; --y) {
        if (canvas_.is_free(x, y, columns_of(text))) return canvas_.text(x, y, text);
      }
    }
  }

  /// On the line itself, as near its top as there is room.
  void label_slope(const PlotLine& line) {
    std::vector<std::string> tags;
    for (const std::string& name : line.names) tags.push_back(view::level_tag(name));
    const std::string text = join(tags, ",");
    const int width = columns_of(text);
    const int first = row(line.to.y);
    const int last = row(line.from.y);
    for (int y = first + 1; y <= last; ++y) {
      const double middle = (y + 0.5) * Canvas::kDotsDown - 0.5;
      const double share = (dot_y(line.from.y) - middle) / (dot_y(line.from.y) - dot_y(line.to.y));
      const int x = std::max(column(along(line, share).x) - width / 2, kAxisColumn + 2);
      if (canvas_.is_free(x - 1, y, width + 2)) return canvas_.text(x, y, text);
    }
  }

  const view::Plot& plot_;
  Canvas canvas_;
  int columns_;
};

}  // namespace

void draw_roofline_picture(Page& page, const view::Plot& plot) {
  const int width = std::min(static_cast<int>(page.width()) - kPlotIndent, kMostPlotWidth);
  Picture(plot, width).canvas().draw(page, kPlotIndent);
}

}  // namespace ridge::output
