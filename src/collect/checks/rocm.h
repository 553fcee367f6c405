#pragma once

#include <vector>

#include "collect/amd/rocm.h"
#include "collect/checks.h"

namespace ridge::collect::amd {

/// The release, rocprofv3 and its Python, and attaching to a running process.
std::vector<Check> check_rocm(const Rocm& rocm, const Needs& needs);

}  // namespace ridge::collect::amd
