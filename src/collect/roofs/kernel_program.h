#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/process.h"
#include "collect/scratch_folder.h"
#include "model/device.h"

namespace ridge::roofs {

/// What every launch of a kernel must give for a metric.
struct KnownAnswer {
  std::string kernel;
  std::string metric;
  double value = 0;
};

struct KernelResults {
  MeasuredRoofs roofs;
  std::vector<KnownAnswer> answers;
  std::vector<std::string> doubts;
};

/// The installed program that launches Ridge's own kernels. Throws an InputError if it is absent.
fs::path kernel_program();

/// One job of that program (protocol.h), on one GPU.
class KernelJob {
 public:
  KernelJob(std::string_view job, const Device& device, int64_t number);

  const Command& command() const { return command_; }
  /// For after the command has run. Throws an InputError with the reason if the job failed.
  KernelResults results() const;

 private:
  ScratchFolder folder_;
  fs::path results_file_;
  Command command_;
};

}  // namespace ridge::roofs
