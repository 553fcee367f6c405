#include "catalog/metric_graph.h"

#include <algorithm>
#include <unordered_map>

#include "base/error.h"
#include "base/ranges.h"
#include "model/launch.h"

namespace ridge::inline catalog {
namespace {

// Limits on a formula once the metrics that it names, and its channels, are written out.
constexpr size_t kMaxTerms = 20'000;
constexpr size_t kMaxDepth = 1'000;
constexpr size_t kAssumedChannels = 128;

struct Traits {
  bool supported = true;
  bool per_channel = false;
  size_t terms = 1;
  size_t depth = 1;
};

class Linker {
 public:
  explicit Linker(const StringMap<Metric*>& by_key) : by_key_(by_key) {}

  void link(Metric& metric) {
    traits_of(metric);
    path_.push_back(&metric);
    for (const auto* limit : {&metric.peak, &metric.ceiling}) {
      if (*limit && traits_of((*limit)->expression).per_channel) fail("a limit has no channel");
    }
    path_.pop_back();
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    const MetricDefinition& metric = *path_.back()->definition;
    throw InputError("{} > {}: {}", metric.source, metric.key, problem);
  }

  Traits traits_of(Metric& metric) {
    if (const auto known = traits_.find(&metric); known != traits_.end()) return known->second;
    if (contains(path_, &metric)) fail(fmt::format("depends on itself through {}", metric.key()));
    path_.push_back(&metric);
    const Traits traits =
        metric.formula ? traits_of(metric.formula->expression) : Traits{.supported = false};
    path_.pop_back();
    metric.supported = traits.supported;
    metric.per_channel = traits.per_channel;
    return traits_[&metric] = traits;
  }

  Traits traits_of(const Expression& expression) {
    if (++depth_ > kMaxDepth) fail_as_too_large();
    const Traits traits =
        expression.operands.empty() ? traits_of_leaf(expression) : traits_of_operation(expression);
    --depth_;
    if (traits.terms > kMaxTerms || traits.depth > kMaxDepth) fail_as_too_large();
    return traits;
  }

  [[noreturn]] void fail_as_too_large() const {
    fail(fmt::format("expands to more than {} terms or {} levels", kMaxTerms, kMaxDepth));
  }

  Traits traits_of_leaf(const Expression& leaf) {
    if (leaf.op == Op::kDispatchProperty && leaf.name != "duration" &&
        find_launch_property(leaf.name) == nullptr) {
      fail(fmt::format("a dispatch has no property @{}", leaf.name));
    }
    if (leaf.op != Op::kMetric) return {.per_channel = leaf.op == Op::kChannelCounter};
    const auto metric = by_key_.find(leaf.name);
    if (metric == by_key_.end()) fail(fmt::format("there is no metric {}", leaf.name));
    Traits traits = traits_of(*metric->second);
    ++traits.depth;
    return traits;
  }

  Traits traits_of_operation(const Expression& operation) {
    Traits traits;
    bool any_supported = false;
    for (const Expression& operand : operation.operands) {
      const Traits part = traits_of(operand);
      any_supported |= part.supported;
      traits.supported &= part.supported;
      traits.per_channel |= part.per_channel;
      traits.terms += part.terms;
      traits.depth = std::max(traits.depth, part.depth + 1);
    }
    if (operation.op == Op::kFirst) traits.supported = any_supported;
    if (spans_channels(operation.op)) {
      if (traits.supported && !traits.per_channel) fail("a channel function needs COUNTER[]");
      traits.per_channel = false;
      traits.terms *= kAssumedChannels;
    }
    return traits;
  }

  const StringMap<Metric*>& by_key_;
  std::unordered_map<const Metric*, Traits> traits_;
  std::vector<const Metric*> path_;
  size_t depth_ = 0;
};

}  // namespace

void link_metrics(std::deque<Metric>& metrics, const StringMap<Metric*>& by_key) {
  Linker linker(by_key);
  for (Metric& metric : metrics) linker.link(metric);
}

}  // namespace ridge::inline catalog
