#include "analysis/comparison/decision.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/comparison/speedup.h"
#include "analysis/validations.h"
#include "base/number_text.h"
#include "base/text.h"

namespace ridge {
namespace {

Ruling rule_on_check(const CheckResult& check) {
  if (check.failure.empty()) {
    return {"check", Answer::kAccept, fmt::format("The check passed: {}", check.command)};
  }
  return {"check", Answer::kReject, fmt::format("The check {}: {}", check.failure, check.command)};
}

/// How much longer a launch takes at this speed-up: "+4.2%".
std::string time_change_text(double speedup) {
  return fmt::format("{:+.1f}%", 100 * (1 / speedup - 1));
}

/// Fails kernels whose launches take more than some percent longer.
class Gate {
 public:
  explicit Gate(double percent)
      : limit_(fmt::format("{}%", percent)), bound_(100 / (100 + percent)) {}

  void add_rulings(const Comparison& comparison, std::vector<Ruling>& rulings) const {
    const size_t before = rulings.size();
    size_t gated = 0;
    std::vector<std::string> minor_but_slower;
    for (const KernelPair& pair : comparison.pairs) {
      const std::optional<Ruling> objection = object_to(pair);
      if (!pair.minor) {
        ++gated;
        if (objection) rulings.push_back(*objection);
      } else if (objection && objection->answer == Answer::kReject) {
        minor_but_slower.push_back(pair.title());
      }
    }
    if (rulings.size() > before) return;

    std::string message = fmt::format("No paired kernel is more than {} slower", limit_);
    const size_t minor = comparison.pairs.size() - gated;
    message += minor == 0 ? "."
                          : fmt::format(
                                ", of {} judged. That leaves out {} with under 1% of the "
                                "time; -k judges any.",
                                gated, minor);
    if (!minor_but_slower.empty()) {
      message += fmt::format(" Slower among those: {}.", list_some(minor_but_slower));
    }
    rulings.push_back({"gate", Answer::kAccept, message});
  }

 private:
  std::optional<Ruling> object_to(const KernelPair& pair) const {
    const TimeChange& time = pair.time;
    const auto ruling = [&](Answer answer, std::string_view why) {
      return Ruling{"gate", answer,
                    fmt::format("{} {} more than {} slower. {}", pair.title(),
                                answer == Answer::kReject ? "is" : "may be", limit_, why)};
    };
    if (!time.speedup.has_interval()) return ruling(Answer::kInconclusive, time.doubt);
    std::string why =
        fmt::format("Its time changed by {} to {}.", time_change_text(time.speedup.high),
                    time_change_text(time.speedup.low));
    if (time.speedup.high < bound_) return ruling(Answer::kReject, why);
    if (time.speedup.low < bound_) {
      if (const auto launches = launches_to_clear(time, bound_)) {
        why += fmt::format(" About {} launches in each run would settle it.",
                           brief(static_cast<double>(*launches)));
      } else {
        why += " More launches would not settle it; see --run-noise.";
      }
      return ruling(Answer::kInconclusive, why);
    }
    if (time.slow_launches.high < bound_) {
      return ruling(Answer::kInconclusive,
                    fmt::format("Its median launch is not, but its slow ones changed by {}.",
                                time_change_text(time.slow_launches.value)));
    }
    return std::nullopt;
  }

  std::string limit_;
  /// The least speed-up that passes.
  double bound_;
};

/// A hypothesis is about the kernels that the user paired, or else about all that matter.
std::vector<const KernelPair*> subjects_of(const Comparison& comparison,
                                           const ComparisonRequest& request) {
  std::vector<const KernelPair*> subjects;
  for (const KernelPair& pair : comparison.pairs) {
    if (request.pairs.empty() ? !pair.minor : pair.as_told) subjects.push_back(&pair);
  }
  return subjects;
}

/// A kernel that was renamed, or launched in another way, may be the very one in question.
void add_unmatched(const Comparison& comparison, std::vector<Ruling>& rulings) {
  for (const UnmatchedKernel& one : comparison.unmatched) {
    if (one.minor) continue;
    rulings.push_back(
        {"pairing", Answer::kInconclusive,
         fmt::format(
             "{} is only in the run {}; --pair pairs kernels, and -k chooses which to judge.",
             one.shape_only ? one.kernel->label() : one.kernel->short_name,
             one.is_before ? "before" : "after")});
  }
}

}  // namespace

std::optional<Decision> decide(const Comparison& comparison, const ComparisonRequest& request) {
  std::vector<Ruling> rulings = rule_on_validations(*comparison.workload.after);
  const auto accepts = [](const Ruling& ruling) { return ruling.answer == Answer::kAccept; };
  // Wrong results are rejected even if no decision was asked for.
  if (!request.asks_for_decision() && std::ranges::all_of(rulings, accepts)) return std::nullopt;
  if (request.check) rulings.push_back(rule_on_check(*request.check));

  const std::vector<const KernelPair*> subjects = subjects_of(comparison, request);
  if (subjects.empty()) {
    rulings.push_back({"pairing", Answer::kInconclusive,
                       "No kernel that matters is paired, so there is nothing to judge."});
  } else {
    for (const Expectation& expectation : request.expectations) {
      for (const KernelPair* pair : subjects) {
        rulings.push_back(expectation.rule_on(*pair, comparison.workload));
      }
    }
    if (request.fail_if_slower_percent) {
      Gate(*request.fail_if_slower_percent).add_rulings(comparison, rulings);
    }
    const bool expects_of_all = !request.expectations.empty() && request.pairs.empty();
    if (expects_of_all || request.fail_if_slower_percent) add_unmatched(comparison, rulings);
  }
  const Answer answer = std::ranges::max(rulings, {}, &Ruling::answer).answer;
  return Decision{answer, std::move(rulings)};
}

}  // namespace ridge
