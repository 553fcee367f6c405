#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "collect/plan/dispatch_filter.h"

namespace ridge::collect::nvidia {

/// Applies the user's filter to the dispatches of one process. Safe to use from any thread.
class KernelSelector {
 public:
  /// `filter` must outlive this object.
  explicit KernelSelector(const DispatchFilter& filter) : filter_(filter) {}

  /// Notes one dispatch. If it may be counted, gives the number of its kernel.
  std::optional<uint32_t> select(std::string_view symbol);

 private:
  struct Kernel {
    uint32_t number = 0;
    bool taken = false;
    int64_t dispatches = 0;
  };

  const DispatchFilter& filter_;
  std::mutex mutex_;
  std::map<std::string, Kernel, std::less<>> kernels_;
};

}  // namespace ridge::collect::nvidia
