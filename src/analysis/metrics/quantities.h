#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "analysis/metrics/accumulator.h"
#include "catalog/chip.h"
#include "query/query.h"
#include "report/report.h"

namespace ridge::analysis {

/// A Quantity is something to measure for every entry: a metric, a peak or a raw counter.
struct Quantity {
  Expression expression;
  QuantityInfo info;
  MetricAccumulator::Detail detail = MetricAccumulator::Detail::kValue;
  /// This indexes the quantity that it cannot exceed.
  std::optional<size_t> ceiling;
};

QuantityInfo describe(const Metric& metric);

bool is_normalized(const Metric& metric, const Normalization& normalization);

/// Quantities collects what the parts of an analysis need measured, each thing once. The indexes
/// that it returns are those of KernelReport::measurements.
class Quantities {
 public:
  explicit Quantities(const Chip& chip, bool skips_spreads = false)
      : chip_(chip), skips_spreads_(skips_spreads) {}

  /// Adds a metric that is to be shown, with its spread unless those are skipped.
  size_t metric(const Metric& metric, const Normalization& normalization,
                std::optional<int> channel = {});
  /// Adds a metric to compute with. Counts are per dispatch, as formulas see them.
  size_t value_of(const Metric& metric);
  /// Does the same for a computation that needs the spread too.
  size_t spread_of(const Metric& metric);
  size_t formula(const Formula& formula);
  size_t counter(std::string_view name);

  const std::vector<Quantity>& all() const { return quantities_; }

  /// Gives the keys of the counters that any alternative of any quantity reads. Those of single
  /// channels are given without the channel.
  std::set<std::string> counter_keys() const;

 private:
  size_t add(Quantity quantity);
  size_t find_or_add(const Metric& metric, const Normalization& normalization,
                     std::optional<int> channel);
  size_t with_spread(size_t index);

  const Chip& chip_;
  bool skips_spreads_;
  std::vector<Quantity> quantities_;
  std::map<std::tuple<const Metric*, std::string_view, std::optional<int>>, size_t> metrics_;
  std::map<std::string, size_t, std::less<>> by_text_;
};

}  // namespace ridge::analysis
