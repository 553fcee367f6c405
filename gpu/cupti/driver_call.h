#pragma once

#include <cupti.h>

#include <optional>

#include "cupti/sampler.h"

namespace ridge::nvidia {

/// What a driver function means for counting.
enum class CallKind {
  kIgnored,
  /// Gives the GPU work, which must not mix with a replay.
  kWork,
  kBeginCapture,
  kEndCapture,
};

/// Goes by name, so that the many variants of each function need no list.
CallKind classify(std::string_view function);

/// Nothing unless the call launches a single kernel.
std::optional<LaunchShape> launch_shape(CUpti_CallbackId id, const CUpti_CallbackData& call);

/// The stack and spilled registers of each thread of a kernel.
int local_bytes(CUfunction function, CUcontext context);

}  // namespace ridge::nvidia
