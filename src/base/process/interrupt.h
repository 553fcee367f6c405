#pragma once

namespace ridge::inline base {

// These let Ridge clean up before an interrupt (Ctrl-C, Ctrl-\, SIGTERM or a hang-up) ends it.

/// While one lives, an interrupt does not end the program but makes stop_if_interrupted throw, so
/// that destructors can remove unfinished output. Only the main thread may make one.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  ~DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
};

/// While one lives, not even stop_if_interrupted throws, so that measurements reach the disk
/// however often Ctrl-C is pressed. Its end forgets the interrupts that came.
class HeldInterrupts {
 public:
  HeldInterrupts();
  ~HeldInterrupts();

 private:
  DeferredInterrupts deferred_;
};

void stop_if_interrupted();

/// Returns the signal of the latest interrupt that was not yet taken, or 0.
int take_interrupt();

/// Makes a write to a closed pipe, or past the limit on a file's size, fail as any other does. By
/// default it ends the program without a word, and leaves unfinished output behind.
void survive_failed_writes();

}  // namespace ridge::inline base
