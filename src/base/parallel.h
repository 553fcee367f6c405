#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <stop_token>
#include <string>

namespace ridge::inline base {

/// This spreads the calls of `work`, for 0 to count - 1, over all cores. It rethrows the failure of
/// the lowest index, so that the error a user sees does not depend on timing, and may skip higher
/// ones.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

/// Does the same for tasks that share nothing which they change.
void in_parallel(std::initializer_list<std::function<void()>> tasks);

/// Calls `make` for 0 to count - 1 on all cores, and `use` with the results in order. Only a few
/// results exist at a time.
void parallel_in_order(size_t count, const std::function<std::string(size_t)>& make,
                       const std::function<void(const std::string&)>& use);

/// Returns false, at once, if the thread is asked to stop.
bool sleep_unless_stopped(std::chrono::milliseconds pause, const std::stop_token& stop);

}  // namespace ridge::inline base
