#pragma once

// This folder stands in for oneTBB in the `threads` preset. ThreadSanitizer cannot see how the
// system's library hands work over, so here plain threads give the same order, and no more.

#include <cstddef>
#include <thread>
#include <vector>

namespace tbb {

namespace this_task_arena {

/// Whatever the machine has, so that work is always shared.
inline int max_concurrency() { return 3; }

}  // namespace this_task_arena

namespace stand_in {

/// Calls `work` for 0 to count - 1, each on a thread of its own.
void on_threads(size_t count, const auto& work) {
  std::vector<std::jthread> threads;
  for (size_t thread = 1; thread < count; ++thread) threads.emplace_back(work, thread);
  if (count > 0) work(0);
}

}  // namespace stand_in
}  // namespace tbb
