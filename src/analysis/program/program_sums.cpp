#include "analysis/program/program_sums.h"

#include <algorithm>
#include <cmath>

#include "analysis/program/families.h"
#include "analysis/program/fusion.h"
#include "analysis/program/operator_work.h"
#include "base/glob.h"
#include "base/parallel.h"
#include "base/ranges.h"
#include "base/text.h"

namespace ridge::analysis {
namespace {

/// This is what follows from a site, worked out once.
struct SiteFacts {
  const OperatorSite* site = nullptr;
  UseKey key;
  ProgramSums::Total* total = nullptr;
  uint32_t operator_family = kNoRow;
  uint32_t module_family = kNoRow;
  /// These are set at its first dispatch, whose kernel tells what kind of operator it is.
  UseSums* use = nullptr;
  bool is_modelled = false;
  std::optional<OperatorWork> work;
};

/// A link is one call in a chain.
struct Link {
  uint32_t call = 0;
  /// This is as in TimedWork.
  uint8_t step = 0;
  const SiteFacts* facts = nullptr;
  double dispatches = 0;
  double ns = 0;
};

/// Adds one recording to the sums.
class Summing {
 public:
  Summing(ProgramSums& sums, const Recording& recording, const CheckedDevice& device)
      : sums_(sums),
        recording_(recording),
        definitions_(device.chip.definitions()),
        launch_ns_(device.fact("empty_launch_ns").value_or(0)),
        ns_by_family_(definitions_.program.families.size()),
        is_call_counted_(recording.operators.site_of_call.size()),
        is_call_timed_(is_call_counted_),
        is_call_modelled_(is_call_counted_) {
    const std::vector<std::string>& kernels = recording.shapes.kernels();
    family_of_kernel_.resize(kernels.size());
    parallel_for(kernels.size(), [&](size_t i) {
      family_of_kernel_[i] = family_of_kernel(kernels[i], definitions_);
    });
    for (const std::string& name : kernels) {
      if (!recording.operators.empty()) kernel_ids_.push_back(sums.kernels.intern(name));
      sums.uses_pytorch = sums.uses_pytorch || matches_any_glob(program().pytorch_kernels, name);
    }
    for (const OperatorSite& site : recording.operators.sites) {
      const SourceLine source{site.file, site.line > 0 ? std::optional(site.line) : std::nullopt};
      sites_.push_back({.site = &site,
                        .key = {site.name, describe_shapes(site, program()), site.modules, source,
                                site.is_backward},
                        .total = &sums.totals[site.name],
                        .operator_family = family_of_operator(site, program()),
                        .module_family = family_of_modules(site, program())});
    }
  }

  /// Dispatches must come in the order of their launches.
  void add_dispatch(size_t index, uint32_t stream, uint32_t entry, uint8_t step) {
    const Dispatch& dispatch = recording_.dispatches[index];
    const uint32_t kernel = recording_.shapes[dispatch.shape].kernel;
    const uint32_t call = sites_.empty() ? kNoRow : recording_.operators.call_of_dispatch[index];
    SiteFacts* facts = add_time(call, family_of_kernel_[kernel], dispatch.duration, step != 0);
    if (sites_.empty()) return;
    std::vector<Link>& chain = chains_[stream];
    if (facts == nullptr) return end_chain(chain);
    facts->use->ns_by_kernel[{kernel_ids_[kernel], entry}] += dispatch.duration;
    add_work(call, *facts, family_of_kernel_[kernel], dispatch.duration);
    extend_chain(chain, {call, step, facts, 1, dispatch.duration});
  }

  void add_copy(size_t index, bool is_timed) {
    const Timeline::Copy& copy = recording_.timeline->copies[index];
    add_time(sites_.empty() ? kNoRow : recording_.operators.call_of_copy[index],
             family_of_copies(program()), static_cast<double>(copy.end - copy.start), is_timed);
  }

  void finish() {
    for (auto& [stream, chain] : chains_) end_chain(chain);
    for (uint32_t family = 0; family < ns_by_family_.size(); ++family) {
      if (ns_by_family_[family] > 0) sums_.per_step.ns_by_family[family] += ns_by_family_[family];
    }
  }

 private:
  const ProgramDefinitions& program() const { return definitions_.program; }

  /// Returns the facts of the call, if there is one and it is timed.
  SiteFacts* add_time(uint32_t call, uint32_t family, double ns, bool is_timed) {
    SiteFacts* facts = call == kNoRow ? nullptr : &sites_[recording_.operators.site_of_call[call]];
    if (facts != nullptr) {
      facts->total->ns += ns;
      if (is_first(is_call_counted_, call)) ++facts->total->calls;
      family = std::min({family, facts->operator_family, facts->module_family});
    }
    if (!is_timed) return nullptr;
    ns_by_family_[family] += ns;
    if (facts == nullptr) return nullptr;
    if (facts->use == nullptr) facts->use = &sums_.per_step.uses[facts->key];
    sums_.per_step.attributed_ns += ns;
    facts->use->ns += ns;
    facts->use->ns_by_family[family] += ns;
    if (is_first(is_call_timed_, call)) ++facts->use->calls;
    return facts;
  }

  static bool is_first(std::vector<bool>& is_seen, uint32_t call) {
    const bool was_seen = is_seen[call];
    is_seen[call] = true;
    return !was_seen;
  }

  void add_work(uint32_t call, SiteFacts& facts, uint32_t kernel_family, double ns) {
    if (!std::exchange(facts.is_modelled, true)) {
      const uint32_t family = std::min(kernel_family, facts.operator_family);
      facts.work = model_work(*facts.site, program().families[family].name, program());
    }
    if (!facts.work) return;
    UseSums::Modelled& modelled = facts.use->modelled;
    modelled.ns += ns;
    if (!is_first(is_call_modelled_, call)) return;
    ++modelled.calls;
    modelled.flops += facts.work->flops;
    modelled.bytes += facts.work->bytes();
    if (!facts.work->reads.empty()) modelled.type = facts.work->reads.front().type;
  }

  /// A user compiles a module as a whole, so a chain keeps to one. Any other call ends it, such as
  /// a copy to the host. A site that comes again and again is a loop over different tensors.
  static bool can_follow(const std::vector<Link>& chain, const Link& link) {
    constexpr ptrdiff_t kMostRepeats = 4;
    constexpr size_t kLongest = 64;
    const auto scope = [](const Link& one) {
      return std::tie(one.step, one.facts->site->modules, one.facts->site->is_backward);
    };
    const Link& last = chain.back();
    const auto use_of = [](const Link& one) { return one.facts->use; };
    return link.call == last.call + 1 && scope(link) == scope(last) && chain.size() < kLongest &&
           use_of(link) != use_of(last) &&
           std::ranges::count(chain, use_of(link), use_of) < kMostRepeats;
  }

  void extend_chain(std::vector<Link>& chain, const Link& link) {
    if (!chain.empty() && chain.back().call == link.call) {
      chain.back().dispatches += link.dispatches;
      chain.back().ns += link.ns;
      return;
    }
    const bool is_fusable = link.facts->work && link.facts->work->is_fusable;
    if (!is_fusable || (!chain.empty() && !can_follow(chain, link))) end_chain(chain);
    if (is_fusable) chain.push_back(link);
  }

  void end_chain(std::vector<Link>& open) {
    if (open.size() > 1) add_chain(open);
    open.clear();
  }

  /// The fused kernel is launched once, and moves its bytes at the rate of the chain.
  void add_chain(const std::vector<Link>& chain) {
    const ChainTraffic traffic =
        model_chain(mapped(chain, [](const Link& link) { return &*link.facts->work; }));
    double dispatches = 0;
    double ns = 0;
    for (const Link& link : chain) {
      dispatches += link.dispatches;
      ns += link.ns;
    }
    const double moving_ns = std::max(0.0, ns - dispatches * launch_ns_);
    const double saves_ns = ns - launch_ns_ - moving_ns * traffic.fused_share;
    if (!(saves_ns > 0)) return;
    for (const Link& link : chain) link.facts->use->fusion_saves_ns += saves_ns * link.ns / ns;

    const UseKey& first = chain.front().facts->key;
    std::string subject = first.modules.substr(first.modules.rfind('/') + 1);
    if (subject.empty()) subject = first.source.line ? first.source.text() : "The model";
    ChainSums& sums = sums_.per_step.chains[subject];
    sums.dispatches += dispatches;
    sums.ns += ns;
    sums.saves_ns += saves_ns;
    sums.bytes += traffic.bytes;
    sums.fused_bytes += traffic.bytes * traffic.fused_share;
    if (ns <= sums.example_ns) return;
    sums.example_ns = ns;
    sums.example = mapped(chain, [](const Link& link) { return link.facts->key.name; });
    sums.source = first.source;
  }

  ProgramSums& sums_;
  const Recording& recording_;
  const Definitions& definitions_;
  double launch_ns_;
  std::vector<uint32_t> family_of_kernel_;
  std::vector<uint32_t> kernel_ids_;
  std::vector<SiteFacts> sites_;
  std::vector<double> ns_by_family_;
  std::vector<bool> is_call_counted_;
  std::vector<bool> is_call_timed_;
  std::vector<bool> is_call_modelled_;
  /// Each stream has a chain that is still open.
  std::map<uint32_t, std::vector<Link>> chains_;
};

/// Without a timeline, each process is taken for one stream.
std::vector<uint32_t> stream_of_each(const Recording& recording) {
  if (recording.operators.empty()) return {};
  if (!recording.timeline) return mapped(recording.dispatches, &Dispatch::process);
  std::vector<uint32_t> streams(recording.dispatches.size(), kNoRow);
  for (const Timeline::Kernel& kernel : recording.timeline->kernels) {
    streams[kernel.dispatch] = kernel.stream;
  }
  return streams;
}

}  // namespace

void ProgramSums::add(const Recording& recording, const LaunchChoice& choice,
                      std::span<const uint32_t> entry_of_dispatch, const Selection& selection,
                      const CheckedDevice& device) {
  // Once any rank has steps, the ranks without count only in the totals.
  const TimedWork& timed = choice.timed();
  if (timed.steps > 0 && per_step.steps == 0) per_step = {};
  per_step.steps += timed.steps;
  const auto step_of = [&](const std::vector<uint8_t>& flags, size_t index) {
    return timed.steps > 0 ? flags[index] : static_cast<uint8_t>(per_step.steps == 0);
  };

  Summing summing(*this, recording, device);
  const std::vector<uint32_t> streams = stream_of_each(recording);
  for (size_t i = 0; i < recording.dispatches.size(); ++i) {
    const Dispatch& dispatch = recording.dispatches[i];
    if (std::isnan(dispatch.duration) || !choice.has_dispatch(i) ||
        !selection.has_gpu(recording.shapes[dispatch.shape].gpu)) {
      continue;
    }
    summing.add_dispatch(i, streams.empty() ? kNoRow : streams[i], entry_of_dispatch[i],
                         step_of(timed.dispatches, i));
  }
  for (size_t i = 0; recording.timeline && i < recording.timeline->copies.size(); ++i) {
    const int64_t gpu = recording.timeline->streams[recording.timeline->copies[i].stream].gpu;
    if (gpu == kUnknown || !choice.has_copy(i) || !selection.has_gpu(gpu)) continue;
    summing.add_copy(i, step_of(timed.copies, i) != 0);
  }
  summing.finish();
}

}  // namespace ridge::analysis
