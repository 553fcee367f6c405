#include "base/process.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <string_view>

#include "base/error.h"

namespace ridge {
namespace {

std::atomic<pid_t> running_child = 0;
std::atomic<bool> stop_requested = false;

void on_stop_signal(int signal, siginfo_t* info, void* /*context*/) {
  stop_requested = true;
  // The terminal signals the child itself, and a second Ctrl-C could cut its clean-up short.
  const pid_t child = running_child;
  if (child > 0 && info->si_code != SI_KERNEL) kill(child, signal);
}

/// Passes a signal on to the running child while it lives.
class ForwardedSignal {
 public:
  explicit ForwardedSignal(int signal) : signal_(signal) {
    sigaction(signal_, nullptr, &previous_);
    // An ignored signal stays ignored, since the child inherits that.
    if (previous_.sa_handler == SIG_IGN) return;
    struct sigaction forward{};
    forward.sa_sigaction = on_stop_signal;
    forward.sa_flags = SA_SIGINFO | SA_RESTART;
    sigaction(signal_, &forward, nullptr);
  }
  ~ForwardedSignal() { sigaction(signal_, &previous_, nullptr); }
  ForwardedSignal(const ForwardedSignal&) = delete;
  ForwardedSignal& operator=(const ForwardedSignal&) = delete;

 private:
  int signal_;
  struct sigaction previous_{};
};

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string name(text.substr(0, text.find('=')));
    const bool withheld =
        !command.withheld_prefix.empty() && name.starts_with(command.withheld_prefix);
    if (!withheld && !command.environment.contains(name)) entries.emplace_back(text);
  }
  for (const auto& [name, value] : command.environment) {
    entries.push_back(fmt::format("{}={}", name, value));
  }
  return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn(const Command& command) {
  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> environment = environment_of(command);
  const std::string& program = command.arguments.front();
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, program.c_str(), nullptr, nullptr, null_terminated(arguments).data(),
                   null_terminated(environment).data());
  if (error != 0) throw InputError("cannot run {}: {}", program, std::strerror(error));
  return child;
}

}  // namespace

void run_to_success(const Command& command) {
  const std::string& program = command.label.empty() ? command.arguments.front() : command.label;
  const ForwardedSignal interrupt(SIGINT);
  const ForwardedSignal terminate(SIGTERM);
  running_child = spawn(command);
  if (stop_requested) kill(running_child, SIGTERM);
  int status = 0;
  const pid_t ended = waitpid(running_child, &status, 0);
  running_child = 0;

  if (stop_requested.exchange(false)) throw Error(Status::kInterrupted, "interrupted");
  if (ended < 0) throw InputError("cannot wait for {}: {}", program, std::strerror(errno));
  if (WIFSIGNALED(status)) {
    throw InputError("{} was killed by signal {} ({})", program, WTERMSIG(status),
                     strsignal(WTERMSIG(status)));
  }
  if (WEXITSTATUS(status) != 0) {
    throw InputError("{} failed with status {}", program, WEXITSTATUS(status));
  }
}

}  // namespace ridge
