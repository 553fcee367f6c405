#include "output/svg/roofline_figure.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <ranges>
#include <utility>
#include <vector>

#include "base/ranges.h"
#include "base/text.h"
#include "view/roofline/labels.h"
#include "view/roofline/plot.h"

namespace ridge::output {
namespace {

constexpr double kLeft = kPictureMargin + 62;
/// The ceilings' labels stand to the right of this.
constexpr double kRight = kPictureWidth - kPictureMargin - 190;
constexpr double kHeight = 540;
/// Fonts are the viewer's, so the size of text can only be guessed, on the large side.
constexpr double kCharacterWidth = 6.8;
constexpr double kLineHeight = 14;
constexpr size_t kLongestName = 300;

void draw_marker(Svg& svg, double x, double y, const view::PlotLevel& level, std::string_view color,
                 std::string_view tooltip) {
  svg.add(R"svg(<path transform="translate({:.1f} {:.1f})" d="{}" fill="{}" stroke="{}">)svg"
          "<title>{}</title></path>",
          x, y, level.marker, level.is_hollow ? "none" : color, level.is_hollow ? color : "#fff",
          tooltip);
}

std::string_view line_class(bool is_measured) { return is_measured ? "roof" : "roof sheet"; }

std::string tooltip(const KernelReport& kernel, const view::PlotWork& work,
                    const view::PlotPoint& point) {
  std::string text = xml_text(elide(printable(kernel.name), kLongestName));
  if (!kernel.group.empty()) text += '\n' + xml_text(kernel.group);
  text += '\n' + xml_text(fmt::format("{} at {}: {}, {}", work.type, point.level, point.intensity,
                                      work.rate));
  if (point.share.empty()) return text;
  return text + fmt::format("\n{} of the roof at this intensity, {}", point.share, point.roof);
}

double width_of(std::string_view text) {
  return static_cast<double>(display_width(text)) * kCharacterWidth;
}

/// Keeps labels off the markers and off each other.
class Occupancy {
 public:
  /// A line of text, from the middle of its first letter onwards at an angle.
  struct Strip {
    double x = 0;
    double y = 0;
    double length = 0;
    double angle = 0;

    std::pair<double, double> at(double distance) const {
      return {x + distance * std::cos(angle), y + distance * std::sin(angle)};
    }
  };

  void take(const Strip& strip) {
    for (int step = 0; step * kStep < strip.length + kStep; ++step) {
      taken_.push_back(strip.at(std::min(step * kStep, strip.length)));
    }
  }

  bool is_free(const Strip& strip) const {
    const double cos = std::cos(strip.angle);
    const double sin = std::sin(strip.angle);
    return std::ranges::none_of(taken_, [&](const auto& spot) {
      const auto [x, y] = spot;
      const double along = std::clamp((x - strip.x) * cos + (y - strip.y) * sin, 0.0, strip.length);
      return std::hypot(strip.x + along * cos - x, strip.y + along * sin - y, 0.0) <
             kLineHeight - 1;
    });
  }

 private:
  static constexpr double kStep = 4;

  std::vector<std::pair<double, double>> taken_;
};

class Figure {
 public:
  Figure(Svg& svg, view::Plot plot, double top) : svg_(svg), plot_(std::move(plot)), top_(top) {}

  /// `series` has one for each of the plot's.
  double draw(std::span<const Series> series) {
    for (const view::PlotSeries& one : plot_.series) {
      for (const view::PlotPoint& point : one.work.points) {
        occupancy_.take({x(point.at.x), y(point.at.y)});
      }
    }
    draw_axes();
    for (const view::PlotLine& line : plot_.slopes) draw_line(line);
    draw_ceilings();
    for (const view::PlotLine& line : plot_.slopes) label_slope(line);
    // The longest kernels are drawn last, to lie on top, and tagged first, to find room.
    for (size_t i = series.size(); i-- > 0;) draw_points(series[i], plot_.series[i].work);
    for (size_t i = 0; i < series.size(); ++i) {
      if (!series[i].tag.empty()) draw_tag(series[i], plot_.series[i].work);
    }
    const double key_y = y(0) + 68;
    draw_key(key_y);
    return key_y + kLineHeight;
  }

 private:
  static double x(double position) { return std::lerp(kLeft, kRight, position); }
  double y(double position) const { return top_ + (1 - position) * kHeight; }

  void draw_axes() {
    for (const auto& [position, text] : plot_.x_ticks) {
      svg_.line(x(position), y(0), x(position), y(1), "grid");
      svg_.text(x(position), y(0) + 18, "middle x-tick", text);
    }
    for (const auto& [position, text] : plot_.y_ticks) {
      svg_.line(x(0), y(position), x(1), y(position), "grid");
      svg_.text(x(0) - 8, y(position) + 4, "end y-tick", text);
    }
    svg_.add(R"(<rect x="{}" y="{}" width="{}" height="{}" class="frame"/>)", kLeft, top_,
             kRight - kLeft, kHeight);
    svg_.text(x(0.5), y(0) + 40, "middle", "Arithmetic intensity (" + plot_.x_unit + ')');
    svg_.add(R"svg(<g transform="translate({} {}) rotate(-90)">)svg", kPictureMargin + 8, y(0.5));
    svg_.text(0, 0, "middle", "Rate (" + plot_.y_unit + ')');
    svg_.add("</g>");
  }

  void draw_line(const view::PlotLine& line) {
    svg_.line(x(line.from.x), y(line.from.y), x(line.to.x), y(line.to.y),
              line_class(line.is_measured));
  }

  /// In a gap in the line itself, as near its foot as there is room.
  void label_slope(const view::PlotLine& line) {
    const std::string label = join(line.names, ", ") + ' ' + line.rate;
    const double width = width_of(label);

    const double across = x(line.to.x) - x(line.from.x);
    const double down = y(line.to.y) - y(line.from.y);
    const Occupancy::Strip whole{x(line.from.x), y(line.from.y), std::hypot(across, down, 0.0),
                                 std::atan2(down, across)};
    const auto strip_at = [&](int steps) {
      const auto [at_x, at_y] = whole.at(steps * kLineHeight);
      return Occupancy::Strip{at_x, at_y, width, whole.angle};
    };
    int steps = 1;
    const auto fits = [&] { return steps * kLineHeight + width <= whole.length; };
    while (fits() && !occupancy_.is_free(strip_at(steps))) ++steps;
    const Occupancy::Strip strip = strip_at(fits() ? steps : 1);
    occupancy_.take(strip);

    svg_.add(R"svg(<g transform="translate({:.1f} {:.1f}) rotate({:.2f})">)svg"
             R"(<rect y="-5" width="{:.1f}" height="10" fill="#fff"/>)",
             strip.x, strip.y, strip.angle * 180 / std::numbers::pi, width);
    svg_.text(width / 2, 4, "label middle", label);
    svg_.add("</g>");
  }

  /// Labels are pushed down where they would overlap, and tied to their lines.
  void draw_ceilings() {
    double free_y = top_;
    for (const view::PlotLine& line : plot_.ceilings | std::views::reverse) {
      draw_line(line);
      const double label_y = std::max(y(line.to.y), free_y);
      svg_.line(kRight, y(line.to.y), kRight + 12, label_y, "leader");
      free_y = label_y;
      for (const std::string& name : line.names) {
        svg_.text(kRight + 16, free_y + 4, "label", name + ' ' + line.rate);
        free_y += kLineHeight;
      }
    }
  }

  /// Gives the left and right ends of a series' points, in pixels.
  static std::pair<double, double> reach(const view::PlotWork& work) {
    const auto [least, most] =
        std::ranges::minmax(mapped(work.points, [](const auto& one) { return one.at.x; }));
    return {x(least), x(most)};
  }

  void draw_points(const Series& series, const view::PlotWork& work) {
    const double at_y = y(work.points.front().at.y);
    const auto [left, right] = reach(work);
    svg_.add(R"(<g class="kernel"><path d="M{:.1f} {:.1f}H{:.1f}" stroke="{}" opacity=".4"/>)",
             left, at_y, right, series.color);
    for (const view::PlotPoint& point : work.points) {
      const auto level = std::ranges::find(plot_.levels, point.level, &view::PlotLevel::name);
      draw_marker(svg_, x(point.at.x), at_y, *level, series.color,
                  tooltip(*series.kernel, work, point));
    }
    svg_.add("</g>");
  }

  /// Beside, under or over its points, and left out if none of those places is free.
  void draw_tag(const Series& series, const view::PlotWork& work) {
    constexpr double kAway = kLineHeight + 2;
    const auto [left, right] = reach(work);
    const double at_y = y(work.points.front().at.y);
    const double length = width_of(series.tag) - kCharacterWidth;
    const auto places = std::to_array<Occupancy::Strip>({{right + kAway, at_y, length},
                                                         {right - length / 2, at_y + kAway, length},
                                                         {right - length / 2, at_y - kAway, length},
                                                         {left - kAway - length, at_y, length}});
    const auto* place =
        std::ranges::find_if(places, [&](const auto& one) { return occupancy_.is_free(one); });
    if (place == places.end()) return;
    occupancy_.take(*place);
    svg_.add(R"(<text x="{:.1f}" y="{:.1f}" class="tag middle" style="fill:{}">{}</text>)",
             place->x + length / 2, place->y + 4, series.color, series.tag);
  }

  void draw_key(double at_y) {
    double at_x = kLeft;
    const auto explain = [&](double symbol_width, std::string_view text) {
      svg_.text(at_x + symbol_width + 6, at_y + 4, "", text);
      at_x += symbol_width + width_of(text) + 32;
    };
    for (const view::PlotLevel& level : plot_.levels) {
      draw_marker(svg_, at_x + 7, at_y, level, "#57606a", xml_text(level.name));
      explain(14, level.name);
    }
    for (const Roof& roof : {Roof{.measured = true}, Roof{.measured = false}}) {
      svg_.line(at_x, at_y, at_x + 28, at_y, line_class(roof.measured));
      explain(28, fmt::format("{} roof", view::source_text(roof)));
    }
  }

  Svg& svg_;
  view::Plot plot_;
  double top_;
  Occupancy occupancy_;
};

}  // namespace

double draw_roofline_figure(Svg& svg, const Roofs& roofs, std::span<const Series> series,
                            double top) {
  std::vector<Series> shown(series.begin(), series.end());
  std::erase_if(shown, [](const Series& one) { return one.work == nullptr; });
  if (shown.empty()) return top;
  const auto kernels =
      mapped(shown, [](const Series& one) { return view::PlottedKernel{.kernel = one.kernel}; });
  std::optional<view::Plot> plot = view::roofline_plot(kernels, view::kLeadingWork, roofs);
  return plot ? Figure(svg, std::move(*plot), top).draw(shown) : top;
}

}  // namespace ridge::output
