#include "output/text/roofline_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/number_text.h"
#include "base/text.h"
#include "output/roofline_plot.h"
#include "output/text/grid.h"
#include "output/text/roofline_picture.h"
#include "output/text/workload_text.h"

namespace ridge {
namespace {

using Align = Grid::Align;

/// Narrower pages get sentences in place of tables.
constexpr size_t kLeastTableWidth = 80;

std::string span_text(const std::string& least, const std::string& most) {
  return least == most ? least : least + " to " + most;
}

/// A kind of work or a level, against its roof.
struct Rate {
  std::string name;
  const Roof* roof = nullptr;
  double value = 0;
  double percent = kAbsent;
  double most_percent = percent;
  double utilization = kAbsent;

  bool has_roof() const { return std::isfinite(percent); }

  std::string share() const { return span_text(percent_text(percent), percent_text(most_percent)); }

  /// How many times the rate could grow before it meets the roof, or its unit is always busy.
  std::string headroom() const {
    if (!has_roof() || percent <= 0) return "";
    const auto factor = [&](double share) { return 100 / std::fmax(share, utilization); };
    if (factor(percent) <= 1) return "none";
    return span_text(brief(factor(most_percent)) + 'x', brief(factor(percent)) + 'x');
  }
};

std::vector<Rate> rates_of(const Roofs& roofs, const RooflinePlace& place) {
  std::vector<Rate> rates;
  for (const LevelTraffic& traffic : place.traffic) {
    const Roof& roof = roofs.levels[traffic.level];
    const std::string tag = tag_of(roof);
    rates.push_back({tag == roof.name ? tag : fmt::format("{} ({})", roof.name, tag), &roof,
                     traffic.bandwidth, traffic.percent_of_roof});
  }
  for (const WorkRate& work : place.work) {
    const Roof& roof = roofs.work[work.work];
    rates.push_back({roof.name, &roof, work.rate, work.percent_of_roof, work.most_percent_of_roof,
                     work.utilization});
  }
  return rates;
}

void draw_rate_table(Page& page, const std::vector<Rate>& rates) {
  Grid grid({{"Level or work"},
             {"Achieved", Align::kRight},
             {"Roof", Align::kRight},
             {"Source"},
             {"Of roof", Align::kRight},
             {"Headroom", Align::kRight, true},
             {"Data sheet", Align::kRight, true}});
  for (const Rate& rate : rates) {
    const Roof& roof = *rate.roof;
    grid.add(rate.name).add(rate_text(rate.value, roof), Style::kBold);
    if (rate.has_roof()) {
      grid.add(rate_text(roof.value, roof)).add(source_text(roof));
      grid.add(rate.share(), rate.percent > 100 ? Style::kWarning : Style::kBold);
    } else {
      grid.add("not known", Style::kDim).add("").add("");
    }
    grid.add(rate.headroom());
    grid.add(roof.measured && roof.data_sheet > 0 ? rate_text(roof.data_sheet, roof) : "");
  }
  grid.draw(page);
}

void draw_rate_sentences(Page& page, const std::vector<Rate>& rates) {
  for (const Rate& rate : rates) {
    const std::string share =
        rate.has_roof() ? rate.share() + " of " + roof_text(*rate.roof) : "roof not known";
    page.paragraph("  - ",
                   fmt::format("{}: {}, {}", rate.name, rate_text(rate.value, *rate.roof), share));
  }
}

void draw_intensity_table(Page& page, const Roofs& roofs, const std::vector<WorkRate>& all_work) {
  std::vector<Grid::Column> columns = {{"Intensity"}};
  for (const Roof& level : roofs.levels) columns.push_back({tag_of(level), Align::kRight});
  columns.push_back({"Unit"});
  Grid grid(std::move(columns));
  for (const WorkRate& work : all_work) {
    grid.add(roofs.work[work.work].name);
    for (size_t level = 0; level < roofs.levels.size(); ++level) {
      const auto point = std::ranges::find(work.points, level, &RooflinePoint::level);
      grid.add(point == work.points.end() ? "" : intensity_text(point->intensity), Style::kBold);
    }
    grid.add(fmt::format("{}/byte", operation_text(roofs.work[work.work])));
  }
  grid.draw(page);
}

void draw_intensity_sentences(Page& page, const Roofs& roofs,
                              const std::vector<WorkRate>& all_work) {
  for (const WorkRate& work : all_work) {
    std::vector<std::string> intensities;
    for (const RooflinePoint& point : work.points) {
      intensities.push_back(tag_of(roofs.levels[point.level]) + ' ' +
                            intensity_text(point.intensity));
    }
    const Roof& roof = roofs.work[work.work];
    page.paragraph("  - ", fmt::format("{}, in {}/byte: {}", roof.name, operation_text(roof),
                                       join(intensities, ", ")));
  }
}

}  // namespace

void draw_roofline(Page& page, const Roofs& roofs, const RooflinePlace& place) {
  const WorkRate* plotted = plotted_work(place);
  const bool has_room = page.width() >= kLeastTableWidth;
  page.section(plotted ? "4 Roofline of " + roofs.work[plotted->work].name : "4 Roofline");
  if (plotted != nullptr) draw_roofline_picture(page, roofs, *plotted);
  if (const std::vector<Rate> rates = rates_of(roofs, place); !rates.empty()) {
    (has_room ? draw_rate_table : draw_rate_sentences)(page, rates);
  }
  if (plotted != nullptr) {
    page.end_line();
    (has_room ? draw_intensity_table : draw_intensity_sentences)(page, roofs, place.work);
  }
  if (!place.remark.empty()) page.paragraph("  ", place.remark);
}

}  // namespace ridge
