#pragma once

#include "report/resources.h"

namespace ridge::session {

// Each throws an Error: with kCheckFailed if a kernel fails, and with kBadInput if none does but
// some, or all, could not be checked.

void enforce_no_spills(const ResourceReport& report);
void enforce_no_scratch(const ResourceReport& report);

}  // namespace ridge::session
