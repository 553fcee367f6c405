#include "cupti/range.h"

#include <algorithm>
#include <utility>

#include "cupti/vendor.h"

namespace ridge::collect::nvidia {
namespace {

/// This ends a range in a loop that never talks to the host. It holds a step of most models.
constexpr size_t kMostCalls = 2048;

}  // namespace

bool Range::is_full() {
  const std::scoped_lock lock(mutex_);
  return calls_.size() >= kMostCalls;
}

void Range::add_transfer(StoredCall call) {
  const std::scoped_lock lock(mutex_);
  calls_.push_back(std::move(call));
}

void Range::add_launch(StoredCall call, Launch launch) {
  const std::scoped_lock lock(mutex_);
  launch.place = calls_.size();
  sites_.insert(launch.site);
  calls_.push_back(std::move(call));
  launches_.push_back(launch);
}

void Range::forget(uint32_t call) {
  const std::scoped_lock lock(mutex_);
  const auto launch = std::ranges::find(launches_, call, &Launch::call);
  if (launch == launches_.end()) return;
  calls_[launch->place] = [] {};
  launches_.erase(launch);
}

bool Range::goes_on_after_wait() {
  const std::scoped_lock lock(mutex_);
  const bool has_launched = std::exchange(launches_at_wait_, launches_.size()) < launches_.size();
  const bool has_new_site = std::exchange(sites_at_wait_, sites_.size()) < sites_.size();
  return has_new_site || !has_launched;
}

void Range::rewind() {
  if (!start_.restore()) throw Failure("CUPTI could not go back to the start of a range");
}

void Range::replay(std::span<const size_t> chosen,
                   const std::function<void(const StoredCall&)>& make_chosen) {
  size_t next = 0;
  for (const size_t launch : chosen) {
    while (next < launches_[launch].place) calls_[next++]();
    make_chosen(calls_[next++]);
  }
}

}  // namespace ridge::collect::nvidia
