#pragma once

#include <optional>
#include <string>

#include "catalog/chip.h"
#include "model/device.h"

namespace ridge {

/// What the chip table says of a device.
struct ModelMatch {
  /// Empty unless the device can be only one model.
  std::string name;
  /// What all the models that it could be agree on, and for the rest what their family says. They
  /// describe the whole GPU, of which the device may be a partition.
  Facts facts;

  /// Those of the device's own XCDs.
  std::optional<double> l2_channels(const Device& device) const;
  /// Those of the device's own memory partition.
  std::optional<double> memory_channels(const Device& device) const;
};

/// Goes by the chip id, then the name, then the compute units.
ModelMatch match_model(const Device& device, const Chip& chip);

}  // namespace ridge
