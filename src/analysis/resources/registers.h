#pragma once

#include <cstdint>
#include <optional>

#include "model/device.h"
#include "report/resources.h"
#include "resources/binary.h"

namespace ridge::analysis {

// What a kernel's register counts mean on a chip with these facts.

VgprCount count_vgprs(const resources::CompiledKernel& kernel, const Facts& chip);

/// The vector registers, of both kinds, that each work-item takes. Unset if the granule is unknown.
std::optional<int64_t> allocated_registers(const resources::CompiledKernel& kernel,
                                           const Facts& chip);

}  // namespace ridge::analysis
