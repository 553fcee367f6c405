#include "analysis/metrics/quantities.h"

#include <algorithm>

namespace ridge::analysis {

QuantityInfo describe(const Metric& metric) {
  const MetricDefinition& definition = *metric.definition;
  return {.key = definition.key,
          .name = metric.name,
          .unit = metric.unit,
          .dimension = definition.unit.dimension,
          .about = metric.about,
          .caveat = metric.caveat};
}

bool is_normalized(const Metric& metric, const Normalization& normalization) {
  return metric.definition->kind == MetricKind::kCount && !normalization.divisor.empty();
}

size_t Quantities::add(Quantity quantity) {
  quantities_.push_back(std::move(quantity));
  return quantities_.size() - 1;
}

size_t Quantities::with_spread(size_t index) {
  using Detail = MetricAccumulator::Detail;
  Quantity& quantity = quantities_[index];
  if (quantity.detail == Detail::kValue) {
    quantity.detail = quantity.info.channel ? Detail::kNoMedian : Detail::kMedian;
  }
  return index;
}

size_t Quantities::metric(const Metric& metric, const Normalization& normalization,
                          std::optional<int> channel) {
  const size_t index = find_or_add(metric, normalization, channel);
  return skips_spreads_ ? index : with_spread(index);
}

size_t Quantities::value_of(const Metric& metric) {
  return find_or_add(metric, kNormalizations.front(), std::nullopt);
}

size_t Quantities::spread_of(const Metric& metric) { return with_spread(value_of(metric)); }

size_t Quantities::find_or_add(const Metric& metric, const Normalization& normalization,
                               std::optional<int> channel) {
  const MetricDefinition& definition = *metric.definition;
  const bool normalized = is_normalized(metric, normalization);
  const std::tuple key(&metric, normalized ? normalization.name : "", channel);
  if (const auto known = metrics_.find(key); known != metrics_.end()) return known->second;

  Quantity quantity{.expression = {.op = Op::kMetric, .name = definition.key},
                    .info = describe(metric)};
  quantity.info.channel = channel;
  if (definition.kind == MetricKind::kLaunch) quantity.detail = MetricAccumulator::Detail::kExact;
  if (normalized) {
    quantity.expression = {.op = Op::kDivide,
                           .operands = {quantity.expression, parse_formula(normalization.divisor)}};
    quantity.info.unit += chip_.unit_name(normalization.unit_suffix);
  } else if (metric.ceiling) {
    quantity.ceiling = formula(*metric.ceiling);
  }
  return metrics_[key] = add(std::move(quantity));
}

size_t Quantities::formula(const Formula& formula) {
  if (const auto known = by_text_.find(formula.text); known != by_text_.end()) return known->second;
  return by_text_[std::string(formula.text)] = add({.expression = formula.expression});
}

size_t Quantities::counter(std::string_view name) {
  const std::string text(name);
  return add({.expression = {.op = Op::kCounter, .name = text},
              .info = {.key = text, .name = text, .about = "A counter as recorded, per dispatch."},
              .detail = MetricAccumulator::Detail::kMedian});
}

std::set<std::string> Quantities::counter_keys() const {
  std::set<std::string> names(chip_.never_zero_counters().begin(),
                              chip_.never_zero_counters().end());
  for (const Quantity& quantity : quantities_) {
    chip_.add_counters(quantity.expression, Chip::Alternatives::kAll, names);
  }
  const auto is_read = [&](const std::string& name) { return names.contains(name); };
  for (const DeadCounterSign& sign : chip_.definitions().counters.dead_if_zero) {
    const bool bears_on_all = sign.spoils_zeros && chip_.passes(sign.families);
    if (!bears_on_all && std::ranges::none_of(sign.counters, is_read)) continue;
    names.insert(sign.counters.begin(), sign.counters.end());
    if (!sign.despite.empty()) names.insert(sign.despite);
  }
  std::set<std::string> keys;
  for (const std::string& name : names) {
    keys.insert(chip_.counter_key(name.substr(0, name.find('['))));
  }
  return keys;
}

}  // namespace ridge::analysis
