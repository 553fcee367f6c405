#include "output/svg/roofline_figure.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <ranges>
#include <vector>

#include "base/ranges.h"
#include "base/text.h"
#include "view/format.h"
#include "view/roofline/geometry.h"

namespace ridge::output {
namespace {

constexpr double kLeft = kPictureMargin + 62;
/// The ceilings' labels stand to the right of this.
constexpr double kRight = kPictureWidth - kPictureMargin - 190;
constexpr double kHeight = 540;
constexpr int kMostTicks = 12;
constexpr double kClearance = 0.1;
/// Fonts are the viewer's, so the size of text can only be guessed, on the large side.
constexpr double kCharacterWidth = 6.8;
constexpr double kLineHeight = 14;
constexpr size_t kLongestName = 300;

void draw_marker(Svg& svg, double x, double y, const Roof& level, std::string_view color,
                 std::string_view tooltip) {
  const view::Marker& marker = view::marker_of(level.name);
  svg.add(R"svg(<path transform="translate({:.1f} {:.1f})" d="{}" fill="{}" stroke="{}">)svg"
          "<title>{}</title></path>",
          x, y, marker.path, marker.is_hollow ? "none" : color, marker.is_hollow ? color : "#fff",
          tooltip);
}

std::string_view line_class(const Roof& roof) { return roof.measured ? "roof" : "roof sheet"; }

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
  Figure(Svg& svg, const Roofs& roofs, const std::vector<const WorkRate*>& work, double top)
      : svg_(svg), roofs_(roofs), plot_(roofs, work, kClearance), top_(top) {
    for (const WorkRate* one : work) {
      const std::string_view operation = view::operation_text(roofs.work[one->work]);
      if (!contains(operations_, operation)) operations_.push_back(operation);
    }
  }

  double draw(std::span<const Series> series) {
    for (const Series& one : series) {
      if (one.work != nullptr) reserve_points(*one.work);
    }
    draw_axes();
    for (const view::RoofLine& line : plot_.slopes) draw_line(line);
    draw_ceilings();
    for (const view::RoofLine& line : plot_.slopes) label_slope(line);
    // The longest kernels are drawn last, to lie on top, and tagged first, to find room.
    for (const Series& one : series | std::views::reverse) {
      if (one.work != nullptr) draw_points(one);
    }
    for (const Series& one : series) {
      if (one.work != nullptr && !one.tag.empty()) draw_tag(one);
    }
    const double key_y = y(0) + 68;
    draw_key(key_y);
    return key_y + kLineHeight;
  }

 private:
  static double x(double position) { return std::lerp(kLeft, kRight, position); }
  double y(double position) const { return top_ + (1 - position) * kHeight; }

  /// "FLOP/byte or OP/byte".
  std::string units(std::string_view per) const {
    std::vector<std::string> all;
    for (const std::string_view operation : operations_) {
      all.push_back(fmt::format("{}/{}", operation, per));
    }
    return join(all, " or ");
  }

  void draw_axes() {
    for (const auto& [value, position] : plot_.intensity.ticks(kMostTicks)) {
      svg_.line(x(position), y(0), x(position), y(1), "grid");
      svg_.text(x(position), y(0) + 18, "middle x-tick", view::intensity_tick_text(value));
    }
    for (const auto& [value, position] : plot_.rate.ticks(kMostTicks)) {
      svg_.line(x(0), y(position), x(1), y(position), "grid");
      svg_.text(x(0) - 8, y(position) + 4, "end y-tick", view::rate_tick_text(value));
    }
    svg_.add(R"(<rect x="{}" y="{}" width="{}" height="{}" class="frame"/>)", kLeft, top_,
             kRight - kLeft, kHeight);
    svg_.text(x(0.5), y(0) + 40, "middle", "Arithmetic intensity (" + units("byte") + ')');
    svg_.add(R"svg(<g transform="translate({} {}) rotate(-90)">)svg", kPictureMargin + 8, y(0.5));
    svg_.text(0, 0, "middle", "Rate (" + units("s") + ')');
    svg_.add("</g>");
  }

  void draw_line(const view::RoofLine& line) {
    svg_.line(x(line.from.x), y(line.from.y), x(line.to.x), y(line.to.y), line_class(line.roof()));
  }

  /// In a gap in the line itself, as near its foot as there is room.
  void label_slope(const view::RoofLine& line) {
    std::vector<std::string> names;
    for (const Roof* roof : line.roofs) names.push_back(roof->name);
    const std::string label =
        join(names, ", ") + ' ' + view::rate_text(line.roof().value, line.roof());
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
    for (const view::RoofLine& line : plot_.ceilings | std::views::reverse) {
      draw_line(line);
      const double label_y = std::max(y(line.to.y), free_y);
      svg_.line(kRight, y(line.to.y), kRight + 12, label_y, "leader");
      free_y = label_y;
      for (const Roof* roof : line.roofs) {
        svg_.text(kRight + 16, free_y + 4, "label",
                  roof->name + ' ' + view::rate_text(roof->value, *roof));
        free_y += kLineHeight;
      }
    }
  }

  std::string tooltip(const Series& series, const RooflinePoint& point) const {
    const Roof& roof = roofs_.work[series.work->work];
    const KernelReport& kernel = *series.kernel;
    std::string text = xml_text(elide(printable(kernel.name), kLongestName));
    if (!kernel.group.empty()) text += '\n' + xml_text(kernel.group);
    text += '\n' + xml_text(fmt::format(
                       "{} at {}: {} {}/byte, {}", roof.name, roofs_.levels[point.level].name,
                       view::intensity_text(point.intensity), view::operation_text(roof),
                       view::rate_text(series.work->rate, roof)));
    if (std::isfinite(point.percent_of_attainable)) {
      text += fmt::format("\n{} of the roof at this intensity, {}",
                          view::percent_text(point.percent_of_attainable),
                          view::rate_text(point.attainable, roof));
    }
    return text;
  }

  /// The left and right ends of a series' points, in pixels.
  std::pair<double, double> reach(const WorkRate& work) const {
    const auto [least, most] = std::ranges::minmax(work.points, {}, &RooflinePoint::intensity);
    return {x(plot_.spot(work, least).x), x(plot_.spot(work, most).x)};
  }

  void reserve_points(const WorkRate& work) {
    for (const RooflinePoint& point : work.points) {
      const view::Spot spot = plot_.spot(work, point);
      occupancy_.take({x(spot.x), y(spot.y)});
    }
  }

  void draw_points(const Series& series) {
    const WorkRate& work = *series.work;
    const double at_y = y(plot_.rate.position(work.rate));
    const auto [left, right] = reach(work);
    svg_.add(R"(<g class="kernel"><path d="M{:.1f} {:.1f}H{:.1f}" stroke="{}" opacity=".4"/>)",
             left, at_y, right, series.color);
    for (const RooflinePoint& point : work.points) {
      draw_marker(svg_, x(plot_.spot(work, point).x), at_y, roofs_.levels[point.level],
                  series.color, tooltip(series, point));
    }
    svg_.add("</g>");
  }

  /// Beside, under or over its points, and left out if none of those places is free.
  void draw_tag(const Series& series) {
    constexpr double kAway = kLineHeight + 2;
    const auto [left, right] = reach(*series.work);
    const double at_y = y(plot_.rate.position(series.work->rate));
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
    for (const Roof& level : roofs_.levels) {
      draw_marker(svg_, at_x + 7, at_y, level, "#57606a", xml_text(level.name));
      explain(14, level.name);
    }
    for (const Roof& roof : {Roof{.measured = true}, Roof{.measured = false}}) {
      svg_.line(at_x, at_y, at_x + 28, at_y, line_class(roof));
      explain(28, fmt::format("{} roof", view::source_text(roof)));
    }
  }

  Svg& svg_;
  const Roofs& roofs_;
  view::RooflineFrame plot_;
  double top_;
  std::vector<std::string_view> operations_;
  Occupancy occupancy_;
};

}  // namespace

double draw_roofline_figure(Svg& svg, const Roofs& roofs, std::span<const Series> series,
                            double top) {
  std::vector<const WorkRate*> work;
  for (const Series& one : series) {
    if (one.work != nullptr) work.push_back(one.work);
  }
  return work.empty() ? top : Figure(svg, roofs, work, top).draw(series);
}

}  // namespace ridge::output
