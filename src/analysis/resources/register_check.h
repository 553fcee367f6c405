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

/// A RegisterCheck repairs counts of vector registers. AMD's collectors misread them in two ways.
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

  /// A kernel has at most so many of one kind. It is kUnknown if the chip's counts need no check.
  int64_t most_;
  int64_t granule_;
  bool is_unified_;

  // These say what the dispatches so far show of the collector.
  bool may_halve_;
  bool shows_halving_;
  bool may_wrap_ = is_unified_;
};

}  // namespace ridge::analysis
