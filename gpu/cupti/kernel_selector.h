#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "collect/nvidia/request.h"

namespace ridge::collect::nvidia {

/// Applies the user's filter to the dispatches of a process. Safe to use from any thread.
class KernelSelector {
 public:
  struct Kernel {
    uint32_t number = 0;
    bool is_taken = false;
    bool is_of_library = false;
    int64_t dispatches = 0;
  };

  /// `request` must outlive this object.
  explicit KernelSelector(const protocol::Request& request) : request_(request) {}

  /// Notes a dispatch, and gives its kernel if it may be counted.
  std::optional<Kernel> select(std::string_view symbol);
  /// Whether a graph has a kernel to count, and no collective, which may wait for the host to go
  /// on.
  bool takes_graph(std::span<const std::string> symbols) const;
  /// Dispatches that are chosen by number can be found only if all are seen.
  bool needs_every_dispatch() const { return !request_.filter.dispatches.empty(); }

 private:
  const protocol::Request& request_;
  std::mutex mutex_;
  std::map<std::string, Kernel, std::less<>> kernels_;
};

}  // namespace ridge::collect::nvidia
