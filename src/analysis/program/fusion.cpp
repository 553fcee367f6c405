#include "analysis/program/fusion.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "analysis/program/families.h"
#include "analysis/program/fused_traffic.h"
#include "base/ranges.h"

namespace ridge::analysis {
namespace {

std::string_view parent_of(std::string_view module) {
  const size_t slash = module.rfind('/');
  return module.substr(0, slash == std::string_view::npos ? 0 : slash);
}

/// A user compiles a module as a whole, so a chain keeps to one. A module that is only one
/// elementwise operator, such as an activation, counts as part of its parent.
std::vector<std::string_view> module_of_each(const std::vector<OperatorSite>& sites,
                                             const ProgramDefinitions& definitions) {
  std::map<std::string_view, std::string_view> first_operators;
  std::set<std::string_view> compound;
  for (const OperatorSite& site : sites) {
    if (site.is_backward) continue;
    const auto [first, is_new] = first_operators.try_emplace(site.modules, site.name);
    if (is_new ? family_of_operator(site, definitions) != kNoRow : first->second != site.name) {
      compound.insert(site.modules);
    }
    for (auto above = parent_of(site.modules); !above.empty(); above = parent_of(above)) {
      compound.insert(above);
    }
  }
  return mapped(sites, [&](const OperatorSite& site) {
    const std::string_view own = site.modules;
    return compound.contains(own) || parent_of(own).empty() ? own : parent_of(own);
  });
}

/// Like operands may be one tensor, as in `x * x`, and the source of a copy may be an expanded one.
/// These are the bytes that an operator has surely moved.
double least_bytes(const OperatorSite& site, const OperatorWork& work) {
  Volume volume;
  for (const Tensor& tensor : work.writes) volume.add(tensor, 1);
  if (site.name == "aten::copy_") return volume.bytes;
  for (const Tensor& tensor : std::set(work.reads.begin(), work.reads.end())) volume.add(tensor, 1);
  return volume.bytes;
}

/// Tells how fast a good kernel streams on this GPU, from the fastest that the trace has. That
/// takes in the caches and the cost of a launch, and needs no peak.
class StreamingRates {
 public:
  StreamingRates(const OperatorCalls& operators, std::span<const TimedCall> calls) {
    struct Sum {
      const OperatorWork* work = nullptr;
      double calls = 0;
      double ns = 0;
    };
    std::vector<Sum> sums(operators.sites.size());
    for (size_t i = 0; i < calls.size(); ++i) {
      if (calls[i].work == nullptr || !calls[i].work->is_fusable) continue;
      Sum& sum = sums[operators.site_of_call[i]];
      sum = {calls[i].work, sum.calls + 1, sum.ns + calls[i].ns};
    }
    for (size_t site = 0; site < sums.size(); ++site) {
      const auto& [work, count, ns] = sums[site];
      if (ns <= 0) continue;
      shortest_ns_ = std::fmin(shortest_ns_, ns / count);
      calls_per_ns_[work] = count / ns;
      double& best = bytes_per_ns_[work->largest().elements];
      best = std::fmax(best, least_bytes(operators.sites[site], *work) * count / ns);
    }
  }

  /// With types, any operator on tensors of the link's size may set the rate. Without them, the
  /// elements of another operator may be narrower, so only the link's own rate is known.
  double beside(const OperatorWork& link, bool in_bytes) const {
    const auto rate_in = [](const auto& rates, auto key) {
      const auto found = rates.find(key);
      return found == rates.end() ? 0 : found->second;
    };
    const double calls_per_ns = rate_in(calls_per_ns_, &link);
    if (!in_bytes) return link.elements() * calls_per_ns;
    return std::fmax(link.bytes() * calls_per_ns, rate_in(bytes_per_ns_, link.largest().elements));
  }

  /// However little a kernel moves, it takes as long as the shortest of the trace.
  double shortest_ns() const { return shortest_ns_; }

 private:
  double shortest_ns_ = kAbsent;
  std::map<const OperatorWork*, double> calls_per_ns_;
  /// The key is the number of elements of the largest tensor.
  std::map<double, double> bytes_per_ns_;
};

class ChainFinder {
 public:
  ChainFinder(const OperatorCalls& operators, std::span<const TimedCall> calls,
              const ProgramDefinitions& definitions, const std::function<void(const Chain&)>& use)
      : operators_(operators),
        calls_(calls),
        use_(use),
        module_of_site_(module_of_each(operators.sites, definitions)),
        rates_(operators, calls) {}

  void find() {
    for (uint32_t call = 0; call < calls_.size(); ++call) {
      if (!links_.empty() && !can_follow(call)) end_chain();
      const OperatorWork* work = calls_[call].work;
      if (work == nullptr) continue;
      if (work->is_fusable) links_.push_back(call);
      if (!links_.empty()) run_.push_back(work);
    }
    if (!links_.empty()) end_chain();
  }

 private:
  uint32_t site_of(uint32_t call) const { return operators_.site_of_call[call]; }
  bool is_backward(uint32_t call) const { return operators_.sites[site_of(call)].is_backward; }
  std::string_view module_of(uint32_t call) const { return module_of_site_[site_of(call)]; }

  bool can_follow(uint32_t call) const {
    constexpr ptrdiff_t kMostRepeats = 4;
    constexpr size_t kLongest = 64;
    const TimedCall& next = calls_[call];
    const uint32_t last = links_.back();
    if (next.work == nullptr || next.follows_break || next.stream != calls_[last].stream ||
        is_backward(call) != is_backward(last) || run_.size() >= kLongest) {
      return false;
    }
    // A compiler may move a GEMM of the module out of the way, if the chain goes on after it.
    if (!next.work->is_fusable) return module_of(call).starts_with(module_of(last));
    if (module_of(call) != module_of(last)) return false;
    if (!run_.back()->is_fusable && !FusedTraffic(run_, is_backward(call)).feeds(*next.work)) {
      return false;
    }
    // A site that comes again and again is a loop over different tensors. The two gradients of a
    // product are no loop.
    const bool may_come_twice = is_backward(call) && !next.work->is_in_place &&
                                next.work->reads.size() > 1 &&
                                (run_.size() < 2 || run_[run_.size() - 2] != next.work);
    if (next.work == run_.back() && !may_come_twice) return false;
    return std::ranges::count(run_, next.work) < kMostRepeats;
  }

  void end_chain() {
    if (links_.size() > 1) {
      const Chain chain = model_chain();
      if (chain.fused_ns < chain.ns) use_(chain);
    }
    links_.clear();
    run_.clear();
  }

  Chain model_chain() const {
    const FusedTraffic traffic(run_, is_backward(links_.front()));
    const Volume fused = traffic.fused();
    Chain chain{.links = links_,
                .module = module_of(links_.front()),
                .bytes = traffic.eager().bytes,
                .fused_bytes = fused.bytes};
    const bool in_bytes = !std::isnan(chain.bytes);
    double rate = 0;
    for (const uint32_t link : links_) {
      chain.ns += calls_[link].ns;
      rate = std::max(rate, rates_.beside(*calls_[link].work, in_bytes));
    }
    const double size = in_bytes ? fused.bytes : fused.elements;
    chain.fused_ns = rate > 0 ? std::max(rates_.shortest_ns(), size / rate) : chain.ns;
    return chain;
  }

  const OperatorCalls& operators_;
  std::span<const TimedCall> calls_;
  const std::function<void(const Chain&)>& use_;
  std::vector<std::string_view> module_of_site_;
  StreamingRates rates_;
  /// These are of the open chain. The run also has the library's operators between its links.
  std::vector<uint32_t> links_;
  std::vector<const OperatorWork*> run_;
};

}  // namespace

void find_chains(const OperatorCalls& operators, std::span<const TimedCall> calls,
                 const ProgramDefinitions& definitions,
                 const std::function<void(const Chain&)>& use) {
  ChainFinder(operators, calls, definitions, use).find();
}

}  // namespace ridge::analysis
