#pragma once

#include <string_view>
#include <vector>

#include "catalog/catalog.h"
#include "model/device.h"
#include "model/note.h"
#include "query/query.h"
#include "report/report.h"

namespace ridge::analysis {

/// A measured roof that the chip cannot have, and that is not used.
struct RejectedRoof {
  const RoofDefinition* definition = nullptr;
  double percent_of_peak = 0;
};

/// A recorded device after its facts were checked against the catalog, and completed from it.
struct CheckedDevice {
  const Chip& chip;
  /// Its facts include the chip's, and the measured roofs.
  Device device;
  Notes notes;
  std::vector<RejectedRoof> rejected_roofs;

  /// A formula's $fact. Letter case does not matter.
  std::optional<double> fact(std::string_view name) const;
  DeviceReport report() const;
};

/// Throws an InputError if the architecture is none that the catalog takes in.
CheckedDevice check_device(Device recorded, const Catalog& catalog, const Overrides& overrides);

}  // namespace ridge::analysis
