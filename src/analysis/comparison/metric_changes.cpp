#include "analysis/comparison/metric_changes.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/metrics/selection.h"

namespace ridge::analysis {
namespace {

/// Counters differ by a few percent from run to run with no change to the kernel.
constexpr double kLeastMove = 0.05;
/// In GB/s. Traffic below this is a few stray lines, whose number means nothing.
constexpr double kLeastBandwidth = 10;
/// Of the roofs that a kernel is below, those that it barely uses say nothing.
constexpr double kLeastPercentOfRoof = 1;
/// Collection adds some microseconds of cycles. Below this they change the implied clock whenever
/// they change their share of the time, though the real clock stays as it was.
constexpr double kLeastTimeForClockNs = 100'000;

bool is_sound(const Measurement& measurement) {
  return measurement.has_value() && !measurement.impossible;
}

/// From 0 to 1. A percentage moves on its whole scale, so that 0.1% to 0.2% is no doubling.
double size_of_move(const MetricChange& change) {
  const auto& [before, after] = change.measurement;
  if (!is_sound(before) || !is_sound(after) || change.difference == 0) return 0;
  const bool is_percent = change.quantity->dimension == Dimension::kPercent;
  return std::abs(change.difference) / (is_percent ? 100 : std::max(before.value, after.value));
}

bool is_stray_traffic(const MetricChange& change, const Both<Timing>& timing) {
  return change.quantity->dimension == Dimension::kBytes &&
         change.measurement.before.value < kLeastBandwidth * timing.before.median &&
         change.measurement.after.value < kLeastBandwidth * timing.after.median;
}

}  // namespace

MetricChanges::MetricChanges(const Comparison& comparison, const ComparisonRequest& request)
    : comparison_(comparison), request_(request) {
  const auto index = [&](const WorkloadReport& workload, auto side) {
    for (const ReportRow* row : workload.rows()) {
      const QuantityInfo& quantity = workload.quantities[row->quantity];
      quantities_[{quantity.key, quantity.channel}].*side = row->quantity;
    }
  };
  index(*comparison.workload.before, &Both<std::optional<size_t>>::before);
  index(*comparison.workload.after, &Both<std::optional<size_t>>::after);
}

std::optional<MetricChange> MetricChanges::change_of(const KernelPair& pair, const Key& key) const {
  const auto found = quantities_.find(key);
  if (found == quantities_.end()) return std::nullopt;
  const auto [before, after] = found->second;
  MetricChange change{.quantity = before ? &comparison_.workload.before->quantities[*before]
                                         : &comparison_.workload.after->quantities[*after]};
  if (before) change.measurement.before = pair.kernel.before->measurements[*before];
  if (after) change.measurement.after = pair.kernel.after->measurements[*after];
  const double base = change.measurement.before.value;
  change.difference = change.measurement.after.value - base;
  if (base != 0) change.percent = 100 * change.difference / base;
  return change;
}

std::vector<MetricChange> MetricChanges::changes_of(const KernelPair& pair,
                                                    const std::vector<std::string>& keys) const {
  std::vector<MetricChange> changes;
  for (const std::string& key : keys) {
    if (const auto change = change_of(pair, {key, std::nullopt})) changes.push_back(*change);
  }
  return changes;
}

std::optional<ClockChange> MetricChanges::clock_of(const KernelPair& pair) const {
  const std::optional<MetricChange> clock = change_of(pair, {kClockKey, std::nullopt});
  const Both<Timing>& timing = pair.time.timing;
  const bool is_long =
      timing.before.median >= kLeastTimeForClockNs && timing.after.median >= kLeastTimeForClockNs;
  if (!clock || !is_long || pair.less_work) return std::nullopt;
  const auto& [before, after] = clock->measurement;
  // Medians, because one dispatch with an impossible clock would move a mean.
  if (!is_sound(before) || !is_sound(after) || !(before.median > 0 && after.median > 0)) {
    return std::nullopt;
  }
  return ClockChange{{before.median, after.median},
                     pair.time.speedup.value * before.median / after.median};
}

std::vector<RoofShare> MetricChanges::roofs_of(const KernelPair& pair) const {
  std::vector<RoofShare> shares;
  const auto add_run = [&](const auto& of_run) {
    const auto add = [&](const Roof& roof, double percent) {
      auto share = std::ranges::find_if(shares, [&](const RoofShare& known) {
        return known.roof.before != nullptr && known.roof.before->key == roof.key;
      });
      if (share == shares.end()) share = shares.insert(share, RoofShare{roof.name});
      if (share->name != roof.name) share->name += " → " + roof.name;
      of_run(share->roof) = &roof;
      of_run(share->percent) = percent;
    };
    const Roofs& roofs = of_run(comparison_.workload)->roofs;
    const Box<RooflinePlace>& place = of_run(pair.kernel)->roofline;
    if (!place) return;
    for (const LevelTraffic& one : place->traffic) {
      add(roofs.levels[one.level], one.percent_of_roof);
    }
    for (const WorkRate& one : place->work) add(roofs.work[one.work], one.percent_of_roof);
  };
  add_run([](auto& both) -> auto& { return both.before; });
  add_run([](auto& both) -> auto& { return both.after; });
  const auto nearest = [](const RoofShare& share) {
    return std::fmax(share.percent.before, share.percent.after);
  };
  std::erase_if(shares,
                [&](const RoofShare& share) { return !(nearest(share) >= kLeastPercentOfRoof); });
  std::ranges::stable_sort(shares, std::greater(), nearest);
  return shares;
}

std::vector<TableChange> MetricChanges::tables_of(const KernelPair& pair) const {
  const auto [before, after] = comparison_.workload;
  std::vector<TableChange> tables;
  const auto add = [&](const WorkloadReport& workload, const ReportRow& row, TableChange& table) {
    const QuantityInfo& quantity = workload.quantities[row.quantity];
    table.rows.push_back(*change_of(pair, {quantity.key, quantity.channel}));
    table.rows.back().row = &row;
  };

  for (const ReportBlock& block : before->blocks) {
    for (const ReportTable& table : block.tables) {
      // A comparison adds no channels for its own use, so any that are there were asked for.
      const bool is_whole = request_.every_row || table.per_channel ||
                            (block.role == BlockRole::kCounters &&
                             request_.rows.contains(std::string(kCountersBlockId)));
      TableChange& changes = tables.emplace_back(table.id, table.title);
      for (const ReportRow& row : table.rows) {
        const std::string& name = row.id.empty() ? before->quantities[row.quantity].key : row.id;
        if (is_whole || request_.rows.contains(name)) add(*before, row, changes);
      }
    }
  }

  if (request_.every_row) {
    TableChange& changes = tables.emplace_back("", "Only in the Run After");
    std::set<size_t> seen;
    for (const ReportRow* row : after->rows()) {
      const QuantityInfo& quantity = after->quantities[row->quantity];
      const bool is_shared = quantities_.at({quantity.key, quantity.channel}).before.has_value();
      if (!is_shared && seen.insert(row->quantity).second) add(*after, *row, changes);
    }
  }
  std::erase_if(tables, [](const TableChange& table) { return table.rows.empty(); });
  return tables;
}

void MetricChanges::fill(KernelPair& pair) const {
  if (!pair.is_measured()) return;
  pair.watched = changes_of(pair, request_.watched);
  if (!comparison_.workload.before->has_counters && !comparison_.workload.after->has_counters) {
    std::erase_if(pair.watched, [](const MetricChange& change) {
      return !change.measurement.before.has_value() && !change.measurement.after.has_value();
    });
  }
  std::ranges::copy_if(
      pair.watched, std::back_inserter(pair.moved), [&](const MetricChange& change) {
        return size_of_move(change) >= kLeastMove && !is_stray_traffic(change, pair.time.timing);
      });
  std::ranges::stable_sort(pair.moved, std::greater(), size_of_move);
  if (comparison_.same_chip) {
    pair.clock = clock_of(pair);
  } else {
    pair.work = changes_of(pair, request_.work);
    std::erase_if(pair.work, [](const MetricChange& change) {
      const auto& [before, after] = change.measurement;
      return before.missing == Missing::kUnsupported || after.missing == Missing::kUnsupported;
    });
    pair.roofs = roofs_of(pair);
  }
  if (request_.every_row || !request_.rows.empty()) pair.tables = tables_of(pair);
}

}  // namespace ridge::analysis
