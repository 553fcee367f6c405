#pragma once

#include <cstdint>
#include <optional>

#include "model/device.h"
#include "report/resources.h"
#include "resources/binary.h"

namespace ridge {

// What a kernel's register counts mean on a chip with these facts.

VgprCount count_vgprs(const CompiledKernel& kernel, const Facts& chip);

/// The vector registers, of both kinds, that each work-item takes. Unset if the granule is unknown.
std::optional<int64_t> allocated_registers(const CompiledKernel& kernel, const Facts& chip);

}  // namespace ridge
