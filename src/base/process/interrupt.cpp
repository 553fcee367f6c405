#include "base/process/interrupt.h"

#include <atomic>
#include <csignal>

#include "base/error.h"

namespace ridge::inline base {
namespace {

std::atomic<int> pending_interrupt = 0;
std::atomic<int> interrupt_holders = 0;
int interrupt_deferrers = 0;

void remember_interrupt(int signal) { pending_interrupt = signal; }

/// Leaves alone what is ignored, as under nohup, since the profiled program inherits that.
void replace_handlers(void (*from)(int), void (*to)(int)) {
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) {
    struct sigaction current{};
    sigaction(signal, nullptr, &current);
    if (current.sa_handler == from) std::signal(signal, to);
  }
}

}  // namespace

DeferredInterrupts::DeferredInterrupts() {
  if (interrupt_deferrers++ == 0) replace_handlers(SIG_DFL, remember_interrupt);
}

DeferredInterrupts::~DeferredInterrupts() {
  if (--interrupt_deferrers == 0) replace_handlers(remember_interrupt, SIG_DFL);
}

HeldInterrupts::HeldInterrupts() { ++interrupt_holders; }

HeldInterrupts::~HeldInterrupts() {
  if (--interrupt_holders == 0) pending_interrupt = 0;
}

void stop_if_interrupted() {
  if (pending_interrupt != 0 && interrupt_holders == 0) {
    throw Error(Status::kInterrupted, "interrupted");
  }
}

int take_interrupt() { return pending_interrupt.exchange(0); }

void survive_failed_writes() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) {
    // Unlike SIG_IGN, a handler is not passed on to the program that is profiled.
    if (std::signal(signal, [](int) {}) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace ridge::inline base
