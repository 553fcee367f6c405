#pragma once

#include <cuda.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <set>
#include <span>
#include <vector>

#include "cupti/checkpoint.h"
#include "cupti/stored_call.h"

namespace ridge::collect::nvidia {

/// A Range is a run of the program's calls that can be made again, with the memory that they began
/// with. It shares the cost of programming each pass among all its kernels.
class Range {
 public:
  struct Launch {
    uint32_t site = 0;
    uint32_t call = 0;
    CUfunction function = nullptr;
    /// This is its index among all the calls, which the Range fills in.
    size_t place = 0;
  };

  /// The context must be current and idle.
  explicit Range(CUcontext context) : start_(context) {}

  /// These five may be called from any thread, but not during the others.
  bool is_full();
  void add_transfer(StoredCall call);
  void add_launch(StoredCall call, Launch launch);
  void forget(uint32_t call);
  /// Notes that the program waits. False once a round of launches has brought no new site.
  bool goes_on_after_wait();

  std::span<const Launch> launches() const { return launches_; }

  /// Gives the memory what it held at the start.
  void rewind();
  /// Makes the calls up to the last of the `chosen` launches, whose indices ascend. It leaves those
  /// to `make_chosen`.
  void replay(std::span<const size_t> chosen,
              const std::function<void(const StoredCall&)>& make_chosen);

 private:
  Checkpoint start_;
  std::mutex mutex_;
  std::vector<StoredCall> calls_;
  std::vector<Launch> launches_;
  std::set<uint32_t> sites_;
  /// There were so many launches and sites at the last wait.
  size_t launches_at_wait_ = 0;
  size_t sites_at_wait_ = 0;
};

}  // namespace ridge::collect::nvidia
