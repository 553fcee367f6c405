#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "analysis/checks/device_check.h"
#include "analysis/resources/binary_join.h"
#include "model/launch.h"
#include "query/query.h"
#include "report/report.h"

namespace ridge::analysis {

/// Gives launches the vector registers that they had, which AMD's collectors misread in two ways.
///
/// A kernel's descriptor holds the granules of both kinds together, and where the AGPRs start.
/// Collectors read that start without its highest bit, and so take 128 VGPRs for AGPRs. Those that
/// do not know the chip take the granule for half its size, and record no AGPRs.
class RegisterCheck {
 public:
  /// Both must outlive it.
  RegisterCheck(const CheckedDevice& device, const Overrides& overrides);

  /// Learns from these shapes what their collector does, and returns the launch of each.
  std::vector<Launch> add(const Shapes& shapes);

  /// Corrects the report's launches, joins the binaries to its kernels, and adds the notes.
  void finish(WorkloadReport& report) const;

 private:
  enum class Fault { kNone, kHalved, kMaybeHalved, kWrapped, kMaybeWrapped, kImpossible, kMisread };

  struct Checked {
    Launch launch;
    Fault fault = Fault::kNone;
  };

  void learn_from(const Launch& launch);
  int64_t total_of(const Launch& launch) const;
  Checked by_recording(Launch launch) const;
  Checked check(std::string_view kernel, const Launch& recorded) const;

  std::optional<BinaryJoin> binaries_;

  /// Of one kind. kUnknown for a chip whose counts are taken as they are.
  int64_t most_;
  int64_t granule_;
  bool is_unified_;

  // What the launches so far show of the collector.
  bool may_halve_;
  bool shows_halving_;
  bool may_wrap_ = is_unified_;
};

}  // namespace ridge::analysis
