#pragma once

#include <sys/types.h>

#include <vector>

namespace ridge::inline base {

/// This lists the processes that Ctrl-C reaches: our living descendants in our process group.
std::vector<pid_t> group_descendants();

bool ignores_signal(pid_t process, int signal);

/// A witness is an idle child process. It shows whether a signal went to the whole process group or
/// to this process alone, which look the same from inside.
class GroupWitness {
 public:
  GroupWitness();
  ~GroupWitness();
  GroupWitness(const GroupWitness&) = delete;
  GroupWitness& operator=(const GroupWitness&) = delete;

  /// Returns whether the group has been sent this signal since the witness was made.
  bool saw(int signal) const;

 private:
  pid_t pid_;
};

}  // namespace ridge::inline base
