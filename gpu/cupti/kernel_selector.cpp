#include "cupti/kernel_selector.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace ridge::collect::nvidia {
namespace {

bool takes_symbol(const DispatchFilter& filter, const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return filter.takes_kernel(symbol);
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return filter.takes_kernel(name ? name.get() : symbol);
}

}  // namespace

std::optional<uint32_t> KernelSelector::select(std::string_view symbol) {
  const std::scoped_lock lock(mutex_);
  auto found = kernels_.find(symbol);
  if (found == kernels_.end()) {
    const Kernel kernel{static_cast<uint32_t>(kernels_.size()),
                        takes_symbol(filter_, std::string(symbol))};
    found = kernels_.emplace(symbol, kernel).first;
  }
  Kernel& kernel = found->second;
  if (!kernel.taken || !filter_.takes_dispatch(++kernel.dispatches)) return std::nullopt;
  return kernel.number;
}

}  // namespace ridge::collect::nvidia
