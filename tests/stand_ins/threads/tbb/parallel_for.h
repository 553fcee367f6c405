#pragma once

#include <algorithm>

#include "task_arena.h"

namespace tbb {

/// Neighbours always run on different threads. `work` must not throw.
void parallel_for(size_t first, size_t last, const auto& work) {
  const size_t threads = std::min<size_t>(last - first, this_task_arena::max_concurrency());
  stand_in::on_threads(threads, [&](size_t thread) {
    for (size_t index = first + thread; index < last; index += threads) work(index);
  });
}

}  // namespace tbb
