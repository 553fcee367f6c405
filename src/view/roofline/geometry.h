#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/roofline.h"
#include "view/diagrams.h"

namespace ridge::view {

// All pictures of the roofline share these: where things lie, and what they are called.

struct LogAxis {
  struct Tick {
    double value;
    double position;
  };

  /// The logarithms of its ends.
  double low = 0;
  double high = 1;

  double position(double value) const;
  /// At powers of ten, skipping some to give no more than `most`.
  std::vector<Tick> ticks(int most) const;
};

/// Roofs of one value and source share a line, since they would hide each other.
struct RoofLine {
  std::vector<const Roof*> roofs;
  Spot from;
  Spot to;

  const Roof& roof() const { return *roofs.front(); }
};

/// A log-log plot that shows all the points of some work, and where its roofs meet.
struct RooflineFrame {
  /// `work` is not empty, and comes from plotted_work. The lowest point is at least `clearance` of
  /// the height above the bottom.
  RooflineFrame(const Roofs& roofs, std::span<const WorkRate* const> work, double clearance);

  Spot spot(const WorkRate& work, const RooflinePoint& point) const {
    return {intensity.position(point.intensity), rate.position(work.rate)};
  }

  LogAxis intensity;
  LogAxis rate;
  /// Of the levels, and of the kinds of work. Both from the lowest to the highest.
  std::vector<RoofLine> slopes;
  std::vector<RoofLine> ceilings;
};

/// What a level's points look like: an SVG path around the origin.
struct Marker {
  std::string_view level;
  std::string_view path;
  bool is_hollow = false;
};

const Marker& marker_of(std::string_view level);

/// The work that stands for a kernel in a plot, or null if it has no point.
const WorkRate* plotted_work(const RooflinePlace& place);

/// Gives a level's name where room is short: "IC" for "Infinity Cache".
std::string level_tag(std::string_view level);
/// "measured" or "data sheet".
std::string_view source_text(const Roof& roof);
/// "5.51 TB/s", for a rate in the roof's unit.
std::string rate_text(double rate, const Roof& roof);
/// "FLOP" or "OP", for a roof of work.
std::string_view operation_text(const Roof& roof);
/// Three digits, however small: "417", "0.0126", "3.05e-05".
std::string intensity_text(double intensity);
/// "0.01" or "1e-6".
std::string intensity_tick_text(double intensity);
/// "10 G" or "1 P", for a rate in thousands of millions.
std::string rate_tick_text(double rate);

}  // namespace ridge::view
