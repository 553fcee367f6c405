#pragma once

#include <chrono>
#include <mutex>
#include <string_view>

#include "import/discovery.h"

namespace ridge::cli {

/// A Progress shows on standard error how far long work has come, and nothing for short work.
class Progress {
 public:
  Progress();
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Any thread may call this, and often.
  void show(std::string_view subject, double share_done);

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_;
  bool shown_ = false;
  Clock::time_point next_;
  std::mutex mutex_;
};

/// Gives a function that shows a Progress of its own for as long as it lives.
import::ShowJobProgress begin_progress();

}  // namespace ridge::cli
