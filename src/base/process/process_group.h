#pragma once

#include <sys/types.h>

#include <vector>

namespace ridge::inline base {

/// The living descendants of this process that are in its process group: those that Ctrl-C reaches.
std::vector<pid_t> group_descendants();

bool ignores_signal(pid_t process, int signal);

/// An idle child that tells a signal to the whole process group from one to this process alone,
/// which look the same from inside.
class GroupWitness {
 public:
  GroupWitness();
  ~GroupWitness();
  GroupWitness(const GroupWitness&) = delete;
  GroupWitness& operator=(const GroupWitness&) = delete;

  /// Whether the group has been sent this signal since the witness was made.
  bool saw(int signal) const;

 private:
  pid_t pid_;
};

}  // namespace ridge::inline base
