#include "output/text/roofline_picture.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "output/roofline_plot.h"
#include "output/text/canvas.h"

namespace ridge {
namespace {

constexpr int kPlotIndent = 2;
constexpr int kMostPlotWidth = 96;
constexpr int kRows = 16;
/// Of the vertical axis, after the longest tick: "100 T".
constexpr int kAxisColumn = 6;

/// The plot of one kind of work.
class Picture {
 public:
  Picture(const Roofs& roofs, const WorkRate& work, int width)
      : roofs_(roofs),
        work_(work),
        // Each point's label may need a row of its own under the points.
        plot_(roofs, std::array{&work}, static_cast<double>(work.points.size() + 1) / kRows),
        canvas_(width),
        columns_(width - kAxisColumn - 1) {
    draw_axes();
    for (const RoofLine& line : plot_.slopes) draw_line(line);
    for (const RoofLine& line : plot_.ceilings) draw_line(line);
    draw_points();
    for (const RoofLine& line : plot_.ceilings) label_ceiling(line);
    for (const RoofLine& line : plot_.slopes) label_slope(line);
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

  static Spot along(const RoofLine& line, double share) {
    return {std::lerp(line.from.x, line.to.x, share), std::lerp(line.from.y, line.to.y, share)};
  }

  void draw_axes() {
    const std::string operation(operation_text(roofs_.work[work_.work]));
    canvas_.vertical(kAxisColumn, kTop, kAxisRow);
    canvas_.horizontal(kAxisColumn, canvas_.width() - 1, kAxisRow);
    canvas_.text(0, 0, operation + "/s", Style::kDim);
    for (const auto& [value, position] : plot_.rate.ticks(kRows / 2)) {
      const std::string text = rate_tick_text(value);
      canvas_.text(kAxisColumn - 1 - columns_of(text), row(position), text, Style::kDim);
      canvas_.text(kAxisColumn, row(position), "┤");
    }
    constexpr int kColumnsPerTick = 7;
    for (const auto& [value, position] : plot_.intensity.ticks(columns_ / kColumnsPerTick)) {
      const std::string text = intensity_tick_text(value);
      const int x =
          std::min(column(position) - columns_of(text) / 2, canvas_.width() - columns_of(text));
      canvas_.text(x, kAxisRow + 1, text, Style::kDim);
      canvas_.text(column(position), kAxisRow, "┬");
    }
    const std::string title = operation + "/byte";
    canvas_.text(canvas_.width() - columns_of(title), kAxisRow + 2, title, Style::kDim);
  }

  void draw_line(const RoofLine& line) {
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
    for (const RooflinePoint& point : work_.points) {
      const int x = column(plot_.spot(work_, point).x);
      const std::string tag = tag_of(roofs_.levels[point.level]);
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
    const int y = row(plot_.rate.position(work_.rate));
    for (const Mark& mark : all) {
      const std::string text = rightwards ? "└ " + mark.label : mark.label + " ┘";
      const int x = rightwards ? mark.x : mark.x + 1 - columns_of(text);
      int label_y = y + 1;
      while (label_y + 1 < kAxisRow && !canvas_.is_free(x, label_y, columns_of(text))) ++label_y;
      canvas_.vertical(mark.x, y, label_y);
      canvas_.text(x, label_y, text, Style::kHeading);
      canvas_.text(mark.x, y, "●", Style::kHeading);
    }
  }

  void label_ceiling(const RoofLine& line) {
    const Roof& roof = line.roof();
    for (const std::string& text : {roof.name + ' ' + roof_text(roof), roof.name}) {
      const int x = canvas_.width() - columns_of(text);
      for (int y = row(line.to.y) - 1; y >= 0; --y) {
        if (canvas_.is_free(x, y, columns_of(text))) return canvas_.text(x, y, text);
      }
    }
  }

  /// On the line itself, as near its top as there is room.
  void label_slope(const RoofLine& line) {
    std::vector<std::string> tags;
    for (const Roof* roof : line.roofs) tags.push_back(tag_of(*roof));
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

  const Roofs& roofs_;
  const WorkRate& work_;
  RooflinePlot plot_;
  Canvas canvas_;
  int columns_;
};

}  // namespace

std::string tag_of(const Roof& level) {
  const std::vector<std::string_view> words = split(level.name, ' ');
  if (words.size() == 1) return level.name;
  std::string initials;
  for (const std::string_view word : words) initials += word.substr(0, 1);
  return initials;
}

std::string roof_text(const Roof& roof) {
  return fmt::format("{} ({})", rate_text(roof.value, roof), source_text(roof));
}

void draw_roofline_picture(Page& page, const Roofs& roofs, const WorkRate& work) {
  const int width = std::min(static_cast<int>(page.width()) - kPlotIndent, kMostPlotWidth);
  Picture(roofs, work, width).canvas().draw(page, kPlotIndent);
}

}  // namespace ridge
