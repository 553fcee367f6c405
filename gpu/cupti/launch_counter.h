#pragma once

#include <cupti.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "cupti/record_file.h"
#include "cupti/sampler.h"

namespace ridge::nvidia {

/// Follows the program's driver calls, and counts the launches that the Sampler chooses.
///
/// A replay must have its context to itself: it would count another thread's kernel, and undo
/// another thread's copy when it restores memory. So each call that gives the GPU work holds its
/// context's gate from entry to exit, shared unless it is the one being counted.
class LaunchCounter {
 public:
  LaunchCounter(RecordFile& file, std::string folder, std::vector<std::string> counters);
  ~LaunchCounter();

  /// For the calls that `classify` does not ignore, on the thread that makes them.
  void enter(CUpti_CallbackId id, const CUpti_CallbackData& call);
  void exit(CUpti_CallbackId id, const CUpti_CallbackData& call);

 private:
  struct Context;
  struct Call;

  Context& context_of(const CUpti_CallbackData& call);
  bool has_one_context();
  bool should_count(CUpti_CallbackId id, const CUpti_CallbackData& call, Context& context);
  void start_replay(CUcontext handle, Context& context, Call& state);
  void finish_replay(CUpti_CallbackId id, const CUpti_CallbackData& call, Call& state);

  RecordFile& file_;
  const std::string folder_;
  const std::vector<std::string> counters_;
  Sampler sampler_;
  /// Launches made during a graph capture do not run, and waiting for the GPU would break it.
  std::atomic<int> open_captures_ = 0;
  std::mutex contexts_mutex_;
  std::map<uint32_t, std::unique_ptr<Context>> contexts_;
};

}  // namespace ridge::nvidia
