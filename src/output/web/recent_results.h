#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace ridge::output {

/// RecentResults keeps the last few results of an analysis, since the page asks several questions
/// about each. Any thread may ask.
template <class Result>
class RecentResults {
 public:
  /// Calls `make` unless the result with this key is kept. A thread never waits for another's
  /// result, since that one may be waiting for a task further down the same stack.
  std::shared_ptr<const Result> get(std::string key, const auto& make) {
    std::unique_lock lock(mutex_);
    const auto known = std::ranges::find(kept_, key, &Kept::key);
    if (known != kept_.end()) return known->result;
    lock.unlock();
    auto made = std::make_shared<const Result>(make());
    lock.lock();
    kept_.push_back({std::move(key), made});
    if (kept_.size() > kMostKept) kept_.pop_front();
    return made;
  }

 private:
  static constexpr size_t kMostKept = 4;

  struct Kept {
    std::string key;
    std::shared_ptr<const Result> result;
  };

  std::mutex mutex_;
  std::deque<Kept> kept_;
};

}  // namespace ridge::output
