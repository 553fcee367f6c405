#include "analysis/program/fused_traffic.h"

#include <algorithm>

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
  for (const Tensor& tensor : link.reads) {
    eager_.add(typed(tensor), 1);
    Flow& flow = flows_[typed(tensor)];
    flow.most_operands = std::max(flow.most_operands, operands_like(tensor, link));
    if (takes_results && flow.unread_results > 0) {
      --flow.unread_results;
    } else {
      ++(link.is_in_place && !is_backward_ ? flow.state_reads : flow.open_reads);
    }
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
/// reads at once. Going backward it reads those again, to recompute the rest, and a gradient too.
Volume FusedTraffic::fused() const {
  Volume volume;
  for (const auto& [tensor, flow] : flows_) {
    const size_t most_inputs = flow.is_cast ? 0 : flow.most_operands + (is_backward_ ? 1 : 0);
    const size_t inputs = std::min(flow.open_reads, most_inputs) + flow.state_reads;
    volume.add(tensor, inputs + flow.unread_results + flow.results_for_library);
  }
  return volume;
}

}  // namespace ridge::analysis
