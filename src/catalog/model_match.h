#pragma once

#include <optional>
#include <string>

#include "catalog/chip.h"
#include "model/device.h"

namespace ridge::inline catalog {

/// A match holds what the chip table says of one device.
struct ModelMatch {
  /// The name is empty unless the device can be only one model.
  std::string name;
  /// These are the facts on which all its possible models agree, and otherwise those of their
  /// family. They describe the whole GPU, of which the device may be a partition.
  Facts facts;

  /// Counts the channels of the device's own XCDs.
  std::optional<double> l2_channels(const Device& device) const;
  /// Counts the channels of the device's own memory partition.
  std::optional<double> memory_channels(const Device& device) const;
};

/// Finds the model by the chip id, then by the name, then by the number of compute units.
ModelMatch match_model(const Device& device, const Chip& chip);

}  // namespace ridge::inline catalog
