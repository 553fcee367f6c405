#include "view/roofline/roofline.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <tuple>

#include "base/number_text.h"
#include "base/text.h"
#include "view/format.h"
#include "view/roofline/labels.h"
#include "view/roofline/plot.h"

namespace ridge::view {
namespace {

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

  std::string sentence() const {
    const std::string start = fmt::format("{}: {}, ", name, rate_text(value, *roof));
    if (!has_roof()) return start + "roof not known";
    return fmt::format("{}{} of {} ({})", start, share(), rate_text(roof->value, *roof),
                       source_text(*roof));
  }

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
    const std::string tag = level_tag(roof.name);
    rates.push_back(
        {roof.name.starts_with(tag) ? roof.name : fmt::format("{} ({})", roof.name, tag), &roof,
         traffic.bandwidth, traffic.percent_of_roof});
  }
  for (const WorkRate& work : place.work) {
    const Roof& roof = roofs.work[work.work];
    rates.push_back({roof.name, &roof, work.rate, work.percent_of_roof, work.most_percent_of_roof,
                     work.utilization});
  }
  return rates;
}

Table rate_table(const std::vector<Rate>& rates) {
  Table table({{"Level or work", Kind::kPhrase},
               {"Achieved", Kind::kNumber},
               {"Roof", Kind::kNumber},
               {"Source"},
               {"Of roof", Kind::kShare},
               {"Headroom", Kind::kNumber, Fit::kOptional},
               {"Data sheet", Kind::kNumber, Fit::kOptional}});
  for (const Rate& rate : rates) {
    const Roof& roof = *rate.roof;
    table.add(rate.name).add(rate_text(rate.value, roof), Tone::kStrong);
    if (rate.has_roof()) {
      table.add(rate_text(roof.value, roof)).add(source_text(roof));
      table.add({rate.share(), rate.percent > 100 ? Tone::kWarning : Tone::kStrong, rate.percent});
    } else {
      table.add("not known", Tone::kMuted).add("").add("");
    }
    table.add(rate.headroom());
    table.add(roof.measured && roof.data_sheet > 0 ? rate_text(roof.data_sheet, roof) : "");
    table.sentences.push_back(rate.sentence());
  }
  return table;
}

Table intensity_table(const Roofs& roofs, const std::vector<WorkRate>& all_work) {
  std::vector<Column> columns = {{"Intensity", Kind::kPhrase}};
  for (const Roof& level : roofs.levels) columns.push_back({level_tag(level.name), Kind::kNumber});
  columns.push_back({"Unit"});
  Table table(std::move(columns));
  for (const WorkRate& work : all_work) {
    const Roof& roof = roofs.work[work.work];
    table.add(roof.name);
    std::vector<std::string> known;
    for (size_t level = 0; level < roofs.levels.size(); ++level) {
      const auto point = std::ranges::find(work.points, level, &RooflinePoint::level);
      const std::string text = point == work.points.end() ? "" : intensity_text(point->intensity);
      table.add(text, Tone::kStrong);
      if (!text.empty()) known.push_back(level_tag(roofs.levels[level].name) + ' ' + text);
    }
    const std::string unit = fmt::format("{}/byte", operation_text(roof));
    table.add(unit);
    table.sentences.push_back(fmt::format("{}, in {}: {}", roof.name, unit, join(known, ", ")));
  }
  return table;
}

}  // namespace

Section roofline_rates(const Roofs& roofs, const RooflinePlace& place) {
  Section section = table_section("", "Against the Roofs", rate_table(rates_of(roofs, place)));
  if (plotted_work(place) != nullptr) section.add(Break()).add(intensity_table(roofs, place.work));
  section.say(place.remark);
  return section;
}

Section roofline(const Roofs& roofs, const KernelReport& kernel) {
  Section section = roofline_rates(roofs, *kernel.roofline);
  section.id = "4";
  section.title = "Roofline";
  if (std::optional<Plot> plot = labelled_plot(roofs, kernel)) {
    section.title += " of " + plot->series.front().work.type;
    section.elements.insert(section.elements.begin(), std::move(*plot));
  }
  return section;
}

Document known_roofs(const Roofs& roofs) {
  Table table({{"Level or work", Kind::kPhrase}, {"Roof", Kind::kNumber}, {"Source"}});
  for (const auto* group : {&roofs.levels, &roofs.work}) {
    for (const Roof& roof : *group) {
      if (roof.value > 0) {
        table.add(roof.name).add(rate_text(roof.value, roof)).add(source_text(roof));
      }
    }
  }
  if (table.rows.empty()) return {};
  return {table_section("", "Roofs", std::move(table))};
}

bool share_roofs(const WorkloadReport& before, const WorkloadReport& after) {
  const auto kind = [](const DeviceReport& device) {
    return std::tie(device.arch, device.model, device.compute_units);
  };
  return kind(before.device) == kind(after.device);
}

Section arrows_caption(const WorkloadReport& before, const WorkloadReport& after) {
  if (share_roofs(before, after)) {
    return Section().remark(
        fmt::format("Arrows start where a kernel was in {}. A kernel that is paired there is "
                    "plotted in each launch shape that both runs have.",
                    before.name));
  }
  return Section().say(
      fmt::format("There are no arrows: {} ran on another kind of GPU, for which these roofs do "
                  "not hold. Choose it as the workload to see it under its own.",
                  before.name),
      Tone::kWarning);
}

}  // namespace ridge::view
