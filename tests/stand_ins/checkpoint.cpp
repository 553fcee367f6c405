// CUPTI's checkpoints on the stand-in GPU.

#include <cupti_checkpoint.h>

#include "gpu.h"

using stand_in::Memory;

// NOLINTBEGIN(readability-identifier-naming)

namespace NV::Cupti::Checkpoint {

SUCCEEDS(cuptiCheckpointSave(CUpti_Checkpoint* saved),
         saved->pPriv = new Memory(stand_in::memory()))
SUCCEEDS(cuptiCheckpointFree(CUpti_Checkpoint* saved), delete static_cast<Memory*>(saved->pPriv))

CUptiResult cuptiCheckpointRestore(CUpti_Checkpoint* saved) {
  if (stand_in::fails(__func__)) return CUPTI_ERROR_UNKNOWN;
  const Memory& before = *static_cast<Memory*>(saved->pPriv);
  stand_in::require(before.allocations == stand_in::memory().allocations);
  stand_in::memory() = before;
  stand_in::memory().is_cold = true;
  return CUPTI_SUCCESS;
}

}  // namespace NV::Cupti::Checkpoint

// NOLINTEND(readability-identifier-naming)
