#pragma once

#include <cupti.h>

#include <functional>
#include <span>

#include "cupti/driver_call.h"

namespace ridge::collect::nvidia {

/// This gives the GPU the same work again, in the default stream of the current context.
using StoredCall = std::function<void()>;

/// `arguments` and `extra` are as cuLaunchKernel takes them, and are copied.
StoredCall store_launch(const LaunchShape& shape, std::span<const CUlaunchAttribute> attributes,
                        void** arguments, void** extra);

/// Empty unless the call launches a kernel, or fills or copies within the GPU's own memory.
StoredCall store(CUpti_CallbackId id, const CUpti_CallbackData& call);

}  // namespace ridge::collect::nvidia
