#include "output/svg/roofline_svg.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "output/svg/roofline_figure.h"
#include "view/format.h"
#include "view/roofline/labels.h"
#include "view/roofline/plot.h"

namespace ridge::output {
namespace {

constexpr std::string_view kStyle = R"(
text{font:12px system-ui,"Segoe UI",Helvetica,Arial,sans-serif;fill:#1f2328}
.title{font-size:18px;font-weight:600}
.name{font:11px ui-monospace,Menlo,Consolas,monospace}
.label,.small,.tag{font-size:11px}
.tag,.heading{font-weight:600}
.tag{stroke:#fff;stroke-width:3;paint-order:stroke}
.dim,.x-tick,.y-tick{fill:#59636e}
.middle{text-anchor:middle}
.end{text-anchor:end}
.frame{fill:none;stroke:#8c959f}
.grid{stroke:#e6e9ed}
.leader{stroke:#8c959f}
.roof{stroke:#424a53;stroke-width:1.5}
.sheet{stroke-dasharray:6 4}
.track{fill:#f3f5f7}
.bar{fill:#cfe3f7}
)";

constexpr auto kColors =
    std::to_array<std::string_view>({"#0b66c3", "#d9590b", "#1a8a42", "#c4224a", "#7d4fd1",
                                     "#0a8f9c", "#a87900", "#cf3fa5", "#7a4b2a", "#5f7a12"});
constexpr std::string_view kGrey = "#b4bcc5";
/// Kernels past these are plotted in grey, and are in the legend only if they have no points.
constexpr size_t kMostColored = 30;

constexpr double kTextLeft = kPictureMargin;
constexpr double kTextRight = kPictureWidth - kPictureMargin;
constexpr double kRowHeight = 20;
constexpr size_t kTitleColumns = 80;
constexpr size_t kNameColumns = 46;
constexpr size_t kNoteColumns = 185;
// Where the legend's columns are.
constexpr double kNameLeft = kTextLeft + 50;
constexpr double kWorkLeft = kNameLeft + 314;
constexpr double kWorkRateLeft = kWorkLeft + 100;
constexpr double kWorkRateWidth = 136;
constexpr double kLevelsLeft = kWorkRateLeft + kWorkRateWidth;
constexpr double kMostLevelWidth = 146;

/// The groups of a kernel share its number, so they go by their dispatch or their line.
std::string tag_of(const KernelReport& kernel, size_t line) {
  if (kernel.dispatch_id) return fmt::format("d{}", *kernel.dispatch_id);
  return kernel.group.empty() ? std::to_string(kernel.index) : fmt::format("g{}", line);
}

std::vector<Series> series_of(const WorkloadReport& workload) {
  std::vector<Series> all;
  for (const KernelReport& kernel : workload.kernels) {
    if (!kernel.roofline) continue;
    Series series{&kernel, view::plotted_work(*kernel.roofline), kGrey};
    if (all.size() < kMostColored) series.color = kColors.at(all.size() % kColors.size());
    if (all.size() < kMostColored || series.work == nullptr) {
      series.tag = tag_of(kernel, all.size());
    }
    all.push_back(std::move(series));
  }
  return all;
}

/// A long name gives way to its group, which is all that tells its rows apart.
std::string name_text(const KernelReport& kernel) {
  constexpr size_t kLeastNameColumns = 8;
  const std::string group = kernel.group.empty() ? "" : " (" + printable(kernel.group) + ')';
  const size_t room =
      kNameColumns - std::min(display_width(group), kNameColumns - kLeastNameColumns);
  return elide(elide(printable(kernel.short_name), room) + group, kNameColumns);
}

/// A line for each kernel, with its rates against their roofs.
class Legend {
 public:
  Legend(Svg& svg, const Roofs& roofs)
      : svg_(svg),
        roofs_(roofs),
        level_width_(std::min(kMostLevelWidth,
                              (kTextRight - kLevelsLeft) /
                                  std::max(static_cast<double>(roofs.levels.size()), 1.0))) {}

  double draw(std::span<const Series> series, double top) {
    double y = draw_headings(top);
    for (const Series& one : series) {
      if (one.tag.empty()) continue;
      y += kRowHeight;
      draw_row(one, y);
    }
    return y + kRowHeight / 2;
  }

 private:
  double level_left(size_t level) const {
    return kLevelsLeft + static_cast<double>(level) * level_width_;
  }

  double draw_headings(double top) {
    const double y = top + kRowHeight;
    svg_.text(kNameLeft, y, "heading", "Kernel");
    svg_.text(kWorkLeft, y, "heading", "Leading work");
    svg_.text(kLevelsLeft - 4, y, "heading end", "Rate, of roof");
    for (size_t level = 0; level < roofs_.levels.size(); ++level) {
      const Roof& roof = roofs_.levels[level];
      const double right = level_left(level + 1) - 4;
      svg_.text(right, y, "heading end", roof.name);
      if (std::isnan(roof.value)) {
        svg_.text(right, y + 14, "small dim end", "roof not known");
      } else {
        svg_.text(right, y + 14, "small dim end", view::rate_text(roof.value, roof));
        svg_.text(right, y + 27, "small dim end", view::source_text(roof));
      }
    }
    svg_.line(kTextLeft, y + 33, kTextRight, y + 33, "leader");
    return y + 29;
  }

  void draw_row(const Series& series, double y) {
    const RooflinePlace& place = *series.kernel->roofline;
    if (series.work != nullptr) {
      svg_.add(R"(<rect x="{}" y="{}" width="10" height="10" rx="2" fill="{}"/>)", kTextLeft, y - 9,
               series.color);
    }
    svg_.text(kTextLeft + 14, y, "small", series.tag);
    svg_.text(kNameLeft, y, "name", name_text(*series.kernel));
    if (place.work.empty()) {
      svg_.text(kWorkLeft, y, "small dim", "no point");
    } else {
      const WorkRate& work = place.work.front();
      const Roof& roof = roofs_.work[work.work];
      svg_.text(kWorkLeft, y, "small", roof.name);
      draw_rate(kWorkRateLeft, kWorkRateWidth, y, view::rate_text(work.rate, roof),
                work.percent_of_roof);
    }
    for (const LevelTraffic& traffic : place.traffic) {
      draw_rate(level_left(traffic.level), level_width_, y,
                view::rate_text(traffic.bandwidth, roofs_.levels[traffic.level]),
                traffic.percent_of_roof);
    }
    svg_.line(kTextLeft, y + 6, kTextRight, y + 6, "grid");
  }

  /// Over a bar whose full length is the roof.
  void draw_rate(double left, double width, double y, std::string_view rate, double percent) {
    constexpr double kPercentWidth = 42;
    const double right = left + width - 4;
    if (std::isfinite(percent)) {
      const auto bar = [&](double share, std::string_view style) {
        svg_.add(R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="16" class="{}"/>)", left + 4,
                 y - 12, (width - 5) * share, style);
      };
      bar(1, "track");
      bar(std::clamp(percent / 100, 0.0, 1.0), "bar");
      svg_.text(right, y, "small dim end", view::percent_text(percent));
    }
    svg_.text(right - kPercentWidth, y, "small end", rate);
  }

  Svg& svg_;
  const Roofs& roofs_;
  double level_width_;
};

/// What a reader of the picture alone must still be told. Kernels with one remark share a line.
std::vector<std::string> footnotes(const WorkloadReport& workload, std::span<const Series> series) {
  std::vector<std::string> lines;
  const auto in_grey = std::ranges::count(series, "", &Series::tag);
  if (in_grey > 0) {
    lines.push_back(fmt::format("{} more are plotted in grey; their points name them.", in_grey));
  }
  if (series.size() < workload.kernels.size()) {
    lines.push_back(fmt::format("{} more are left out; choose with -k, or raise --max-stat-num.",
                                workload.kernels.size() - series.size()));
  }
  std::vector<std::pair<std::string, std::vector<std::string>>> remarks;
  for (const Series& one : series) {
    const std::string& remark = one.kernel->roofline->remark;
    if (remark.empty() || one.tag.empty()) continue;
    auto same = std::ranges::find(remarks, remark, [](const auto& entry) { return entry.first; });
    if (same == remarks.end()) same = remarks.insert(same, {remark, {}});
    same->second.push_back(one.tag);
  }
  for (const auto& [remark, tags] : remarks) {
    lines.push_back(fmt::format("Kernel{} {}: {}", tags.size() > 1 ? "s" : "",
                                list_some(tags, kMostColored), remark));
  }
  for (const Note& note : workload.notes) lines.push_back(note.message);
  return lines;
}

double draw_footnotes(Svg& svg, const std::vector<std::string>& notes, double top) {
  double y = top + 4;
  for (const std::string& note : notes) {
    for (const std::string& line : view::wrapped(note, kNoteColumns)) {
      svg.text(kTextLeft, y += 15, "small dim", line);
    }
  }
  return y;
}

double draw_workload(Svg& svg, const WorkloadReport& workload, double top) {
  const std::vector<Series> series = series_of(workload);
  svg.text(kTextLeft, top + 16, "title",
           "Roofline of " + elide(printable(workload.name), kTitleColumns));
  svg.text(kTextLeft, top + 36, "dim",
           fmt::format("{}, {}", trim(workload.device.model + ' ' + workload.device.arch),
                       count_of(workload.dispatch_count, "dispatch")));
  double y = draw_roofline_figure(svg, workload.roofs, series, top + 52);
  y = Legend(svg, workload.roofs).draw(series, y);
  return draw_footnotes(svg, footnotes(workload, series), y);
}

}  // namespace

void write_roofline_svg(const Report& report, File& out) {
  Svg body;
  double height = kPictureMargin;
  for (const WorkloadReport& workload : report.workloads) {
    body.add(R"(<g class="workload">)");
    height = draw_workload(body, workload, height) + kPictureMargin;
    body.add("</g>");
  }
  out.write(fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}">
<style>{2}</style>
<rect width="{0}" height="{1}" fill="#fff"/>
{3}</svg>
)",
                        kPictureWidth, height, kStyle, body.markup()));
}

}  // namespace ridge::output
