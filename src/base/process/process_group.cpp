#include "base/process/process_group.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <map>
#include <sstream>
#include <string>

#include "base/io/file.h"
#include "base/text.h"

namespace ridge::inline base {
namespace {

/// Whether a mask of /proc/PID/status, such as "SigIgn:", holds a signal.
bool mask_holds(pid_t process, std::string_view field, int signal) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  for (std::string word; status >> word;) {
    uint64_t mask = 0;
    if (word == field && status >> std::hex >> mask) return ((mask >> (signal - 1)) & 1) != 0;
  }
  return false;
}

/// Every signal stays pending, for the parent to see. After a fork only system calls are safe.
[[noreturn]] void stand_witness(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // "killall ridge" is not meant for the group.
  prctl(PR_SET_NAME, "signal-witness");
  closefrom(0);
  while (getppid() == parent) pause();
  _exit(0);
}

}  // namespace

std::vector<pid_t> group_descendants() {
  std::multimap<pid_t, pid_t> children;
  std::error_code error;
  for (fs::directory_iterator entry("/proc", error), end; entry != end; entry.increment(error)) {
    const std::optional<int64_t> process = to_integer(entry->path().filename().native());
    std::string line;
    if (!process || !std::getline(std::ifstream(entry->path() / "stat"), line)) continue;
    // The fields follow the program's name, which is in parentheses and may hold more.
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    char state = 0;
    pid_t parent = 0;
    pid_t group = 0;
    if (fields >> state >> parent >> group && state != 'Z' && group == getpgrp()) {
      children.emplace(parent, static_cast<pid_t>(*process));
    }
  }
  std::vector<pid_t> family = {getpid()};
  for (size_t i = 0; i < family.size(); ++i) {
    while (auto child = children.extract(family[i])) family.push_back(child.mapped());
  }
  family.erase(family.begin());
  return family;
}

bool ignores_signal(pid_t process, int signal) { return mask_holds(process, "SigIgn:", signal); }

GroupWitness::GroupWitness() {
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &previous);
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ == 0) stand_witness(parent);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

GroupWitness::~GroupWitness() {
  if (pid_ < 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

bool GroupWitness::saw(int signal) const { return mask_holds(pid_, "ShdPnd:", signal); }

}  // namespace ridge::inline base
