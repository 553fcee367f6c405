#include "cupti/fatal_signals.h"

#include <poll.h>
#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>
#include <utility>

#include "cupti/ticker.h"

namespace ridge::collect::nvidia {
namespace {

/// The thread that the signal stopped may hold a lock that saving needs, so the wait must end.
constexpr int kMostSavingMs = 1000;

pid_t saving_process = 0;
sem_t save_wanted;
std::atomic<bool> saved = false;

/// Hardly anything is safe in a handler, so another thread does the saving.
void on_fatal_signal(int signal) {
  struct sigaction current{};
  sigaction(signal, nullptr, &current);
  // Some libraries call the handler that theirs has replaced. The signal is then not fatal.
  if (current.sa_handler != on_fatal_signal) return;
  // A forked child has this handler, and not the thread.
  if (getpid() == saving_process) {
    sem_post(&save_wanted);
    for (int waited = 0; waited < kMostSavingMs && !saved; ++waited) poll(nullptr, 0, 1);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void save_before_fatal_signal(std::function<void()> save) {
  saving_process = getpid();
  sem_init(&save_wanted, 0, 0);
  std::thread([save = std::move(save)] {
    block_signals();
    while (sem_wait(&save_wanted) != 0) {
    }
    save();
    saved = true;
  }).detach();

  for (const int signal :
       {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;
    action.sa_handler = on_fatal_signal;
    action.sa_flags = SA_ONSTACK;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace ridge::collect::nvidia
