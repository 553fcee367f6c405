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

}  // namespace ridge
