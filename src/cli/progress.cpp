#include "cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "base/text.h"

namespace ridge::cli {
namespace {

using namespace std::chrono_literals;

constexpr const char* kClearLine = "\r\x1b[K";

/// A log gets a new line each time, so it gets few.
auto interval(bool on_terminal) { return on_terminal ? 250ms : 3000ms; }

}  // namespace

Progress::Progress()
    : on_terminal_(isatty(STDERR_FILENO) != 0), next_(Clock::now() + interval(on_terminal_)) {}

Progress::~Progress() {
  if (on_terminal_ && shown_) std::fputs(kClearLine, stderr);
}

void Progress::show(std::string_view subject, double share_done) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || Clock::now() < next_) return;
  next_ = Clock::now() + interval(on_terminal_);
  shown_ = true;
  const std::string line =
      fmt::format("{}Reading {}: {:.0f}%{}", on_terminal_ ? kClearLine : "",
                  elide(printable(subject), 50), 100 * share_done, on_terminal_ ? "" : "\n");
  std::fputs(line.c_str(), stderr);
}

import::ShowJobProgress begin_progress() {
  return std::bind_front(&Progress::show, std::make_shared<Progress>());
}

}  // namespace ridge::cli
