#include "cupti/kernel_selector.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <set>

#include "model/library_kernel.h"

namespace ridge::collect::nvidia {
namespace {

std::string name_of(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

}  // namespace

std::optional<KernelSelector::Kernel> KernelSelector::select(std::string_view symbol) {
  const std::scoped_lock lock(mutex_);
  auto found = kernels_.find(symbol);
  if (found == kernels_.end()) {
    const std::string name = name_of(std::string(symbol));
    const Kernel kernel{.number = static_cast<uint32_t>(kernels_.size()),
                        .is_taken = request_.filter.takes_kernel(name),
                        .is_of_library = is_of_library(request_.libraries, name)};
    found = kernels_.emplace(symbol, kernel).first;
  }
  Kernel& kernel = found->second;
  if (!kernel.is_taken || !request_.filter.takes_dispatch(++kernel.dispatches)) return std::nullopt;
  return kernel;
}

bool KernelSelector::takes_graph(std::span<const std::string> symbols) const {
  const DispatchFilter no_collectives{.excluded = request_.filter.excluded};
  bool has_wanted = false;
  for (const std::string& symbol : std::set(symbols.begin(), symbols.end())) {
    const std::string name = name_of(symbol);
    if (!no_collectives.takes_kernel(name)) return false;
    has_wanted |= request_.filter.takes_kernel(name);
  }
  return has_wanted;
}

}  // namespace ridge::collect::nvidia
