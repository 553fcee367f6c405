#include "base/interrupt.h"

#include <atomic>
#include <csignal>

#include "base/error.h"

namespace ridge {
namespace {

std::atomic<bool> interrupted = false;

void remember_interrupt(int /*signal*/) { interrupted = true; }

}  // namespace

DeferredInterrupts::DeferredInterrupts()
    : previous_interrupt_(std::signal(SIGINT, remember_interrupt)),
      previous_terminate_(std::signal(SIGTERM, remember_interrupt)) {}

DeferredInterrupts::~DeferredInterrupts() {
  std::signal(SIGINT, previous_interrupt_);
  std::signal(SIGTERM, previous_terminate_);
}

void stop_if_interrupted() {
  if (interrupted) throw Error(Status::kInterrupted, "interrupted");
}

void survive_failed_writes() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) {
    // Unlike SIG_IGN, a handler is not passed on to the program that is profiled.
    if (std::signal(signal, [](int) {}) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace ridge
