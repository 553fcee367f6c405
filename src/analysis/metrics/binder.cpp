#include "analysis/metrics/binder.h"

#include <algorithm>
#include <array>

#include "base/ranges.h"
#include "import/rocprof_compute/sysinfo.h"

namespace ridge::analysis {
namespace {

/// An expression in which only counters, dispatch properties, numbers and arithmetic are left.
struct Term {
  Op op = Op::kNumber;
  double number = 0;
  const CounterPlaces* counter = nullptr;
  /// For kDispatchProperty. Null means the duration.
  const LaunchProperty* property = nullptr;
  std::vector<Term> operands;

  bool has_counters = false;
  /// The passes that have all of its counters.
  PassSet passes = PassSet().set();

  void add_operand(Term operand) {
    has_counters |= operand.has_counters;
    passes &= operand.passes;
    operands.push_back(std::move(operand));
  }
};

Term counter_term(const CounterPlaces& counter) {
  return {.op = Op::kCounter, .counter = &counter, .has_counters = true, .passes = counter.passes};
}

/// Writes out metrics, facts, alternatives and channels. Goes on after a failure, to find all that
/// is lacking.
class Expander {
 public:
  Expander(const CheckedDevice& device, const CounterIndex& counters)
      : device_(device), counters_(counters) {}

  Term expand(const Expression& expression, std::optional<int> channel) {
    switch (expression.op) {
      case Op::kNumber:
        return {.number = expression.number};
      case Op::kCounter:
        return expand_counter(expression.name);
      case Op::kChannelCounter:
        return expand_channel_counter(expression.name, channel.value_or(0));
      case Op::kMetric:
        return expand_metric(device_.chip.metric(expression.name), channel);
      case Op::kFact:
        return expand_fact(expression.name);
      case Op::kDispatchProperty:
        return {.op = Op::kDispatchProperty, .property = find_launch_property(expression.name)};
      case Op::kFirst:
        return expand_first(expression.operands, channel);
      case Op::kChannelSum:
        return expand_over_channels(Op::kAdd, expression.operands.front());
      case Op::kChannelMin:
        return expand_over_channels(Op::kMin, expression.operands.front());
      case Op::kChannelMax:
        return expand_over_channels(Op::kMax, expression.operands.front());
      default:
        break;
    }
    Term term{.op = expression.op};
    term.operands.reserve(expression.operands.size());
    for (const Expression& operand : expression.operands) {
      term.add_operand(expand(operand, channel));
    }
    return term;
  }

  bool unsupported() const { return unsupported_; }
  const std::vector<std::string>& lacks() const { return lacks_; }
  const Facts& facts() const { return facts_; }

 private:
  bool failed() const { return unsupported_ || !lacks_.empty(); }

  Term lack(std::string_view name) {
    if (!contains(lacks_, name)) lacks_.emplace_back(name);
    return {};
  }

  Term expand_counter(const std::string& name) {
    if (const CounterPlaces* counter = counters_.find(name)) return counter_term(*counter);
    const int channels = counters_.channels();
    if (channels < 2 || device_.fact("l2_channels") != channels) return lack(name);
    Term total{.op = Op::kAdd};
    for (int channel = 0; channel < channels; ++channel) {
      const CounterPlaces* counter = counters_.find(name, channel);
      if (counter == nullptr) return lack(name);
      total.add_operand(counter_term(*counter));
    }
    return total;
  }

  Term expand_channel_counter(const std::string& name, int channel) {
    const CounterPlaces* counter = counters_.find(name, channel);
    return counter != nullptr ? counter_term(*counter) : lack(name + "[]");
  }

  Term expand_metric(const Metric& metric, std::optional<int> channel) {
    if (metric.supported && metric.formula) return expand(metric.formula->expression, channel);
    unsupported_ = true;
    return {};
  }

  Term expand_fact(const std::string& name) {
    const auto value = device_.fact(name);
    if (!value) return lack(import::column_of_fact(name));
    facts_.emplace(name, *value);
    return {.number = *value};
  }

  /// If no alternative serves, the first that the chip supports says what to collect.
  Term expand_first(const std::vector<Expression>& alternatives, std::optional<int> channel) {
    std::vector<std::string> preferred_lacks;
    for (const Expression& alternative : alternatives) {
      Expander trial(device_, counters_);
      Term term = trial.expand(alternative, channel);
      if (!trial.failed()) {
        facts_.merge(trial.facts_);
        return term;
      }
      if (preferred_lacks.empty() && !trial.unsupported_) preferred_lacks = trial.lacks_;
    }
    unsupported_ |= preferred_lacks.empty();
    for (const std::string& name : preferred_lacks) lack(name);
    return {};
  }

  Term expand_over_channels(Op op, const Expression& expression) {
    Term term{.op = op};
    for (int channel = 0; channel < std::max(1, counters_.channels()); ++channel) {
      term.add_operand(expand(expression, channel));
      if (failed()) break;
    }
    return term.operands.size() == 1 ? std::move(term.operands.front()) : term;
  }

  const CheckedDevice& device_;
  const CounterIndex& counters_;
  bool unsupported_ = false;
  std::vector<std::string> lacks_;
  Facts facts_;
};

size_t most_preferred(const PassSet& passes) {
  size_t pass = 0;
  while (!passes.test(pass)) ++pass;
  return pass;
}

void count_counters_by_pass(const Term& term, std::vector<size_t>& counts) {
  if (term.counter != nullptr) {
    for (const auto& copy : term.counter->copies) ++counts[copy.first];
  }
  for (const Term& operand : term.operands) count_counters_by_pass(operand, counts);
}

/// Emits a term's program. Passes of one application differ by a few percent, and for short kernels
/// by factors, so each largest part whose counters share a pass is read from that pass alone.
class Emitter {
 public:
  explicit Emitter(BoundFormula& bound) : bound_(bound) {}

  Program::Value emit(const Term& term, std::optional<size_t> pass) {
    if (term.has_counters && term.passes.any() && !(pass && term.passes.test(*pass))) {
      pass = most_preferred(term.passes);
    }
    switch (term.op) {
      case Op::kNumber:
        return bound_.program.constant(term.number);
      case Op::kCounter:
        return input({.pass = pass, .counter = &term.counter->in_pass(pass.value_or(0))});
      case Op::kDispatchProperty:
        return term.property != nullptr
                   ? input({.kind = Input::Kind::kLaunch, .property = term.property})
                   : input({.kind = Input::Kind::kDuration, .pass = pass});
      case Op::kBetween:
        return emit_bounds(term, pass);
      default:
        break;
    }
    const auto emit_operand = [&](const Term& operand) { return emit(operand, pass); };
    return bound_.program.apply(term.op, mapped(term.operands, emit_operand));
  }

 private:
  Program::Value emit_bounds(const Term& term, std::optional<size_t> pass) {
    const Program::Value low = emit(term.operands[0], pass);
    const Program::Value high = emit(term.operands[1], pass);
    if (low == high) return low;
    return bound_.program.apply(Op::kIf,
                                std::array{input({.kind = Input::Kind::kBoundSide}), high, low});
  }

  Program::Value input(const Input& wanted) {
    const auto index =
        static_cast<size_t>(std::ranges::find(bound_.inputs, wanted) - bound_.inputs.begin());
    if (index == bound_.inputs.size()) bound_.inputs.push_back(wanted);
    return bound_.program.input(index);
  }

  BoundFormula& bound_;
};

}  // namespace

std::string Input::name() const {
  switch (kind) {
    case Kind::kCounter:
      return counter->name;
    case Kind::kDuration:
      return "@duration";
    case Kind::kLaunch:
      return '@' + std::string(property->name);
    case Kind::kBoundSide:
      break;
  }
  return "";
}

BoundFormula Binder::bind(const Expression& expression, std::optional<int> channel) const {
  Expander expander(device_, counters_);
  const Term term = expander.expand(expression, channel);
  if (expander.unsupported()) return {.missing = Missing::kUnsupported};
  if (!expander.lacks().empty()) return {Missing::kNotCollected, expander.lacks()};

  // Where no pass has all the counters, what they share comes from the pass that has most.
  std::optional<size_t> main_pass;
  if (term.passes.none()) {
    std::vector<size_t> counts(counters_.passes().size());
    count_counters_by_pass(term, counts);
    main_pass = std::ranges::max_element(counts) - counts.begin();
  }
  BoundFormula bound{.facts = {expander.facts().begin(), expander.facts().end()}};
  bound.program.set_result(Emitter(bound).emit(term, main_pass));
  return bound;
}

}  // namespace ridge::analysis
