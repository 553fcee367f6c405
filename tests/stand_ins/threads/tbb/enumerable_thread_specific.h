#pragma once

#include <atomic>
#include <cstdint>
#include <map>

namespace tbb {

/// A lock here would order the threads, and so hide races between them.
template <class T>
class enumerable_thread_specific {
 public:
  T& local() {
    thread_local std::map<uint64_t, T> by_owner;
    return by_owner[id_];
  }

 private:
  static inline std::atomic<uint64_t> made_ = 0;

  uint64_t id_ = made_.fetch_add(1, std::memory_order_relaxed);
};

}  // namespace tbb
