#include "analysis/program/fused_traffic.h"

#include <algorithm>
#include <set>

#include "base/ranges.h"

namespace ridge::analysis {
namespace {

size_t operands_like(const Tensor& tensor, const OperatorWork& work) {
  return static_cast<size_t>(std::ranges::count(work.reads, tensor));
}

}  // namespace

void Volume::add(const Tensor& tensor, size_t count) {
  elements += tensor.elements * static_cast<double>(count);
  bytes += tensor.bytes() * static_cast<double>(count);
}

FusedTraffic::FusedTraffic(std::span<const OperatorWork* const> run, bool is_backward)
    : is_backward_(is_backward) {
  for (const OperatorWork* work : run) {
    if (type_ == nullptr) type_ = work->largest().type;
  }
  const OperatorWork* last = nullptr;
  for (const OperatorWork* work : run) {
    if (work->is_fusable) {
      // The same operator twice gives the two gradients of a product, and neither needs the other.
      add_link(*work, work != last);
    } else {
      add_library_call(*work);
    }
    last = work;
  }
}

Tensor FusedTraffic::typed(const Tensor& tensor) const {
  return {tensor.elements, tensor.type == nullptr ? type_ : tensor.type};
}

void FusedTraffic::add_link(const OperatorWork& link, bool takes_results) {
  for (const Tensor& tensor : std::set(link.reads.begin(), link.reads.end())) {
    const size_t reads = operands_like(tensor, link);
    eager_.add(typed(tensor), reads);
    Flow& flow = flows_[typed(tensor)];
    const size_t results = takes_results ? std::min(reads, flow.unread_results) : 0;
    const size_t open = reads - results;
    flow.unread_results -= results;
    (link.is_in_place && !is_backward_ ? flow.state_reads : flow.open_reads) += open;
    flow.most_open_at_once = std::max(flow.most_open_at_once, open);
    flow.has_late_input |= results > 0 && open > 0;
  }
  for (const Tensor& tensor : link.writes) {
    type_ = typed(tensor).type;
    eager_.add(typed(tensor), 1);
    const auto [entry, is_new] = flows_.try_emplace(typed(tensor));
    Flow& flow = entry->second;
    if (is_new) flow.is_cast = contains(link.reads, tensor.elements, &Tensor::elements);
    ++flow.unread_results;
    flow.with_library = 0;
  }
}

void FusedTraffic::add_library_call(const OperatorWork& call) {
  for (auto& [tensor, flow] : flows_) {
    while (flow.unread_results > 0 && flow.with_library < operands_like(tensor, call)) {
      --flow.unread_results;
      ++flow.with_library;
      ++flow.results_for_library;
    }
  }
}

bool FusedTraffic::feeds(const OperatorWork& next) const {
  const auto found = flows_.find(typed(next.largest()));
  return found != flows_.end() && found->second.unread_results > 0;
}

/// A module has few inputs and reads them again and again, so it is given as many as one operator
/// reads at once, and one more if a tensor joins later or is the gradient. Going backward it
/// recomputes the rest. A tensor that the chain made by a cast is no input.
Volume FusedTraffic::fused() const {
  Volume volume;
  for (const auto& [tensor, flow] : flows_) {
    const bool has_one_more = flow.has_late_input || (is_backward_ && !flow.is_cast);
    size_t most_inputs = flow.most_open_at_once + (has_one_more ? 1 : 0);
    if (flow.is_cast && most_inputs > 0) --most_inputs;
    const size_t inputs = std::min(flow.open_reads, most_inputs) + flow.state_reads;
    volume.add(tensor, inputs + flow.unread_results + flow.results_for_library);
  }
  return volume;
}

}  // namespace ridge::analysis
