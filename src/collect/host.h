#pragma once

#include "model/device.h"

namespace ridge::collect {

/// This adds the time and what is known of this computer to the details, under the column names of
/// sysinfo.csv: "hostname", "cpu_model", "linux_distro" and so on.
void add_host_details(Device& device);

/// Says whether this process has a privilege of Linux, such as CAP_SYS_PTRACE.
bool has_capability(int capability);

}  // namespace ridge::collect
