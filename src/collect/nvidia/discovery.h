#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "model/device.h"

namespace ridge::collect::nvidia {

/// Discovery finds NVIDIA's GPUs, each of which a Gpu describes.
struct Gpu {
  /// This is the same in every process, unlike the ordinal.
  std::array<uint8_t, 16> uuid{};
  Device device;
};

struct Discovery {
  /// These are in the driver's order, which honours CUDA_VISIBLE_DEVICES.
  std::vector<Gpu> gpus;
  std::string why_none;
};

/// Asks the CUDA driver, if the machine has one.
Discovery discover_gpus();

}  // namespace ridge::collect::nvidia
