#pragma once

#include "catalog/catalog.h"
#include "collect/machine.h"
#include "report/machine.h"

namespace ridge::session {

MachineReport report_machine(const collect::Machine& machine, const Catalog& catalog);

}  // namespace ridge::session
