#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "collect/nvidia/protocol.h"

/// PyTorch pushes an NVTX range for each operator, and CUPTI takes 2 us to record one. So Ridge
/// records the ranges of nvtxRangePushA itself, and leaves the rest of NVTX to CUPTI.
namespace ridge::collect::nvidia::pushed_ranges {

/// Serves InitializeInjectionNvtx2, which each copy of NVTX in the process calls.
int attach(const void* (*export_table)(uint32_t));

/// Ranges that are pushed before this are left out.
void start_recording();

/// Hands over what was recorded since the last call. The markers do not have their `text` yet.
void drain(const std::function<void(protocol::Marker, std::string_view name)>& take);

}  // namespace ridge::collect::nvidia::pushed_ranges
