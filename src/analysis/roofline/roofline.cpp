#include "analysis/roofline/roofline.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/number_text.h"
#include "base/ranges.h"

namespace ridge::analysis {
namespace {

/// Benchmarks are not the best code that could be written, so a good kernel passes them a little.
constexpr double kPercentAboveAnyRoof = 110;
constexpr double kPointsWorthARemark = 10;

bool answers_to(const RoofDefinition& definition, const std::string& name) {
  return to_upper(name) == "ALL" || contains(definition.aliases, to_upper(name));
}

/// Whether its leading work, if any, is further from its roof than some level is from its own.
bool moves_more_than_it_computes(const RooflinePlace& place) {
  return place.work.empty() || std::ranges::any_of(place.traffic, [&](const LevelTraffic& traffic) {
           return traffic.percent_of_roof > std::fmax(place.work.front().percent_of_roof, 0);
         });
}

std::string bounds_sentence(const Roof& roof, const Measurement& rate) {
  const std::string unit = roof.unit.substr(1);
  std::string text = fmt::format("{} is known only to lie between {} and {}", roof.name,
                                 brief_rate(rate.min, unit), brief_rate(rate.max, unit));
  if (roof.value > 0) {
    text += fmt::format(", {:.1f}% to {:.1f}% of its roof of {}", 100 * rate.min / roof.value,
                        100 * rate.max / roof.value, brief_rate(roof.value, unit));
    text += roof.measured ? " (measured)" : " (data sheet)";
  }
  return text + '.';
}

std::string half_counted_sentence(const Roof& roof, const WorkRate& work) {
  std::string text = fmt::format(
      "The counters see half the work of {}, so {} may be at up to {:.0f}% of its roof.",
      roof.unit == "GOP/s" ? "a multiply-add" : "a packed instruction", roof.name,
      work.most_percent_of_roof);
  if (work.utilization > 0) {
    text += fmt::format(" The vector ALUs are {:.0f}% busy.", std::min(work.utilization, 100.0));
  }
  return text;
}

void note_passed_roofs(const Roofs& roofs, const RooflinePlace& place, Notes& notes) {
  std::vector<std::string> passed;
  for (const WorkRate& work : place.work) {
    if (work.percent_of_roof > kPercentAboveAnyRoof) passed.push_back(roofs.work[work.work].name);
  }
  for (const LevelTraffic& traffic : place.traffic) {
    if (traffic.percent_of_roof > kPercentAboveAnyRoof) {
      passed.push_back(roofs.levels[traffic.level].name);
    }
  }
  if (passed.empty()) return;
  notes.push_back({NoteCode::above_roof,
                   fmt::format("It passes the roof of {} by more than 10%. Either the roof is too "
                               "low, or a faster cache served some of that traffic.",
                               join(passed, " and "))});
}

}  // namespace

RooflineAnalysis::RooflineAnalysis(const Chip& chip, const MetricChoice& choice,
                                   Quantities& quantities)
    : levels_(choose(chip, chip.definitions().roofline.levels, choice.roofline_levels, quantities)),
      work_(choose(chip, chip.definitions().roofline.work, choice.roofline_types, quantities)),
      all_work_(choice.roofline_types.empty()) {}

std::vector<RooflineAnalysis::Line> RooflineAnalysis::choose(
    const Chip& chip, const std::vector<RoofDefinition>& definitions,
    const std::vector<std::string>& wanted, Quantities& quantities) {
  std::vector<Line> lines;
  std::vector<std::string> known;
  std::vector<std::string> unknown = wanted;
  for (const RoofDefinition& definition : definitions) {
    const auto index = [&](const std::string& key) {
      return quantities.value_of(chip.metric(key));
    };
    if (!chip.metric(definition.rate).supported || !chip.metric(definition.roof).supported) {
      continue;
    }
    if (!contains(known, definition.aliases.front())) {
      known.push_back(definition.aliases.front());
    }
    const auto means_it = [&](const std::string& name) { return answers_to(definition, name); };
    if (!wanted.empty() && std::ranges::none_of(wanted, means_it)) continue;
    std::erase_if(unknown, means_it);
    lines.push_back({chip.with_words(definition.name), index(definition.amount),
                     index(definition.rate), index(definition.roof)});
    if (!definition.peak.empty()) lines.back().peak = index(definition.peak);
    if (!definition.utilization.empty()) lines.back().utilization = index(definition.utilization);
    lines.back().is_half_counted = std::ranges::any_of(
        definition.half_counted_on, [&](const auto& family) { return chip.belongs_to(family); });
    lines.back().is_incidental = definition.amount.starts_with("vector.int");
  }
  if (!unknown.empty()) {
    throw UsageError("the roofline of {} has no {}. It has {}", chip.arch(), unknown.front(),
                     known.empty() ? "nothing of that kind" : join(known, ", "));
  }
  return lines;
}

Roofs RooflineAnalysis::roofs(const WorkloadReport& report) {
  const std::vector<Measurement>& measurements = report.kernels.front().measurements;
  if (measurements.empty()) return {};
  // The Infinity Cache has HBM's bytes. Without a roof it adds nothing.
  for (size_t i = levels_.size(); i-- > 1;) {
    if (levels_[i].amount == levels_[i - 1].amount && !measurements[levels_[i].roof].has_value()) {
      levels_.erase(levels_.begin() + static_cast<ptrdiff_t>(i));
    }
  }
  const auto describe = [&](const Line& line) {
    const QuantityInfo& roof = report.quantities[line.roof];
    const auto is_measured = [](const auto& fact) { return fact.first.starts_with("measured."); };
    return Roof{line.name,
                roof.unit,
                measurements[line.roof].value,
                std::ranges::any_of(roof.facts, is_measured),
                line.peak ? measurements[*line.peak].value : kAbsent,
                roof.key};
  };
  Roofs roofs;
  std::ranges::transform(levels_, std::back_inserter(roofs.levels), describe);
  std::ranges::transform(work_, std::back_inserter(roofs.work), describe);
  return roofs;
}

WorkRate RooflineAnalysis::place_work(size_t work, const Roofs& roofs,
                                      const KernelReport& kernel) const {
  const Line& line = work_[work];
  const double rate = kernel.measurements[line.rate].value;
  const double ceiling = roofs.work[work].value;
  const double percent = 100 * rate / ceiling;
  WorkRate placed{.work = work,
                  .rate = rate,
                  .percent_of_roof = percent,
                  .most_percent_of_roof = line.is_half_counted && percent < 100
                                              ? std::min(2 * percent, 100.0)
                                              : percent};
  if (line.utilization) placed.utilization = kernel.measurements[*line.utilization].value;
  for (size_t level = 0; level < levels_.size(); ++level) {
    const double bytes = kernel.measurements[levels_[level].amount].value;
    if (!(bytes > 0)) continue;
    const double intensity = kernel.measurements[line.amount].value / bytes;
    const double slope = intensity * roofs.levels[level].value;
    const double attainable = std::isunordered(slope, ceiling) ? kAbsent : std::min(slope, ceiling);
    placed.points.push_back({level, intensity, attainable, 100 * rate / attainable});
  }
  return placed;
}

std::string RooflineAnalysis::remark(const Roofs& roofs, const RooflinePlace& place,
                                     const KernelReport& kernel) const {
  if (!kernel.durations) return "It has no times, so it has no rates to plot.";
  const auto unknown_among = [&](const std::vector<Line>& lines) {
    std::vector<std::string> names;
    for (const Line& line : lines) {
      const Measurement& amount = kernel.measurements[line.amount];
      if (!amount.has_value() && !amount.is_range()) names.push_back(line.name);
    }
    return names;
  };
  std::vector<std::string> sentences;
  const std::vector<std::string> unknown_work = unknown_among(work_);
  const auto is_incidental = [&](const WorkRate& work) { return work_[work.work].is_incidental; };
  if (work_.empty()) {
    sentences.emplace_back("Ridge cannot count arithmetic on this chip.");
  } else if (unknown_work.size() == work_.size()) {
    sentences.emplace_back("Its arithmetic was not counted, so only bandwidths are shown.");
  } else if (!all_work_ && place.work.empty()) {
    sentences.emplace_back(
        "No work of the chosen types was counted, so only bandwidths are shown.");
  } else if (all_work_ && std::ranges::all_of(place.work, is_incidental) &&
             moves_more_than_it_computes(place)) {
    sentences.emplace_back("No floating-point work was counted, so judge it by its bandwidths.");
  }
  if (!unknown_work.empty() && unknown_work.size() < work_.size()) {
    sentences.push_back(fmt::format("Not collected: {}.", list_some(unknown_work)));
  }
  if (const auto unknown_levels = unknown_among(levels_); !unknown_levels.empty()) {
    sentences.push_back(fmt::format("Bytes not known: {}.", join(unknown_levels, ", ")));
  }
  for (size_t level = 0; level < levels_.size(); ++level) {
    const Measurement& bandwidth = kernel.measurements[levels_[level].rate];
    if (bandwidth.is_range()) sentences.push_back(bounds_sentence(roofs.levels[level], bandwidth));
  }
  for (size_t work = 0; work < work_.size(); ++work) {
    const Measurement& rate = kernel.measurements[work_[work].rate];
    if (rate.is_range()) sentences.push_back(bounds_sentence(roofs.work[work], rate));
  }
  if (!place.work.empty()) {
    const WorkRate& leading = place.work.front();
    if (leading.most_percent_of_roof - leading.percent_of_roof >= kPointsWorthARemark) {
      sentences.push_back(half_counted_sentence(roofs.work[leading.work], leading));
    }
  }
  return join(sentences, " ");
}

void RooflineAnalysis::place(const Roofs& roofs, KernelReport& kernel) const {
  RooflinePlace place;
  for (size_t level = 0; level < levels_.size(); ++level) {
    const Measurement& bandwidth = kernel.measurements[levels_[level].rate];
    if (!bandwidth.has_value()) continue;
    place.traffic.push_back(
        {level, bandwidth.value, 100 * bandwidth.value / roofs.levels[level].value});
  }
  for (size_t work = 0; work < work_.size(); ++work) {
    if (kernel.measurements[work_[work].rate].value > 0) {
      place.work.push_back(place_work(work, roofs, kernel));
    }
  }
  // Incidental work should lead only if it dominates.
  constexpr double kIncidentalWeight = 0.1;
  std::ranges::stable_sort(place.work, std::greater(), [&](const WorkRate& work) {
    return std::fmax(work.percent_of_roof, 0) *
           (work_[work.work].is_incidental ? kIncidentalWeight : 1);
  });
  place.remark = remark(roofs, place, kernel);
  note_passed_roofs(roofs, place, kernel.notes);
  kernel.roofline = std::move(place);
}

}  // namespace ridge::analysis
