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
  /// These are set at its first dispatch or copy, which tells what kind of operator it is.
  UseSums* use = nullptr;
  bool is_modelled = false;
  std::optional<OperatorWork> work;
};

/// Adds one recording to the sums.
class Summing {
 public:
  Summing(ProgramSums& sums, const Recording& recording, const CheckedDevice& device)
      : sums_(sums),
        recording_(recording),
        definitions_(device.chip.definitions()),
        ns_by_family_(definitions_.program.families.size()),
        is_call_counted_(recording.operators.site_of_call.size()),
        is_call_timed_(is_call_counted_),
        is_call_modelled_(is_call_counted_),
        calls_(is_call_counted_.size()) {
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
    const uint8_t last_step = std::exchange(last_steps_[stream], facts == nullptr ? 0 : step);
    if (facts == nullptr) return;
    facts->use->ns_by_kernel[{kernel_ids_[kernel], entry}] += dispatch.duration;
    add_work(call, *facts, family_of_kernel_[kernel], dispatch.duration);
    add_to_call(call, *facts, stream, dispatch.duration);
    if (last_step != step) calls_[call].follows_break = true;
  }

  void add_copy(size_t index, bool is_timed) {
    const Timeline::Copy& copy = recording_.timeline->copies[index];
    const uint32_t call = sites_.empty() ? kNoRow : recording_.operators.call_of_copy[index];
    const auto ns = static_cast<double>(copy.end - copy.start);
    SiteFacts* facts = add_time(call, family_of_copies(program()), ns, is_timed);
    if (facts == nullptr || copy.kind != Timeline::CopyKind::kDeviceToDevice) return;
    model_once(*facts, family_of_copies(program()));
    add_to_call(call, *facts, copy.stream, ns);
  }

  void finish() {
    find_chains(recording_.operators, calls_, program(),
                [this](const Chain& chain) { add_chain(chain); });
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

  void model_once(SiteFacts& facts, uint32_t kernel_family) const {
    if (std::exchange(facts.is_modelled, true)) return;
    const uint32_t family = std::min(kernel_family, facts.operator_family);
    facts.work = model_work(*facts.site, program().families[family].name, program());
  }

  void add_work(uint32_t call, SiteFacts& facts, uint32_t kernel_family, double ns) {
    model_once(facts, kernel_family);
    if (!facts.work) return;
    UseSums::Modelled& modelled = facts.use->modelled;
    modelled.ns += ns;
    if (!is_first(is_call_modelled_, call)) return;
    ++modelled.calls;
    modelled.flops += facts.work->flops;
    modelled.bytes += facts.work->bytes();
    if (!facts.work->reads.empty()) modelled.type = facts.work->reads.front().type;
  }

  void add_to_call(uint32_t call, const SiteFacts& facts, uint32_t stream, double ns) {
    if (facts.work) calls_[call].work = &*facts.work;
    calls_[call].stream = stream;
    calls_[call].ns += ns;
  }

  const SiteFacts& facts_of(uint32_t call) const {
    return sites_[recording_.operators.site_of_call[call]];
  }

  void add_chain(const Chain& chain) {
    const double saves_ns = chain.ns - chain.fused_ns;
    for (const uint32_t link : chain.links) {
      facts_of(link).use->fusion_saves_ns += saves_ns * calls_[link].ns / chain.ns;
    }
    // The line of an activation would not be in the module to compile.
    const auto own = std::ranges::find_if(
        chain.links, [&](uint32_t link) { return facts_of(link).key.modules == chain.module; });
    const SourceLine& source =
        facts_of(own == chain.links.end() ? chain.links.front() : *own).key.source;
    std::string subject(chain.module.substr(chain.module.rfind('/') + 1));
    if (subject.empty()) subject = source.line ? source.text() : "The model";
    ChainSums& sums = sums_.per_step.chains[subject];
    sums.calls += static_cast<double>(chain.links.size());
    sums.ns += chain.ns;
    sums.saves_ns += saves_ns;
    sums.bytes += chain.bytes;
    sums.fused_bytes += chain.fused_bytes;
    if (chain.ns <= sums.example_ns) return;
    sums.example_ns = chain.ns;
    sums.example = mapped(chain.links, [&](uint32_t link) { return facts_of(link).key.name; });
    sums.source = source;
  }

  ProgramSums& sums_;
  const Recording& recording_;
  const Definitions& definitions_;
  std::vector<uint32_t> family_of_kernel_;
  std::vector<uint32_t> kernel_ids_;
  std::vector<SiteFacts> sites_;
  std::vector<double> ns_by_family_;
  std::vector<bool> is_call_counted_;
  std::vector<bool> is_call_timed_;
  std::vector<bool> is_call_modelled_;
  std::vector<TimedCall> calls_;
  /// This is the step of each stream's last dispatch, as in TimedWork, or 0 if it had no operator.
  std::map<uint32_t, uint8_t> last_steps_;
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
