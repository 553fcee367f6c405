#pragma once

namespace ridge {

/// While one lives, Ctrl-C and SIGTERM do not end the program but make stop_if_interrupted throw,
/// so that destructors can remove unfinished output.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  ~DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;

 private:
  using Handler = void (*)(int);

  Handler previous_interrupt_;
  Handler previous_terminate_;
};

void stop_if_interrupted();

/// Makes a write to a closed pipe, or past the limit on a file's size, fail as any other does. By
/// default it ends the program without a word, and leaves unfinished output behind.
void survive_failed_writes();

}  // namespace ridge
