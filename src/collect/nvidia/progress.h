#pragma once

#include <functional>
#include <string>
#include <thread>

#include "base/io/file.h"

namespace ridge::collect::nvidia {

/// Says every few seconds how far the processes that record in `folder` have come, if they have
/// come further, until the thread is stopped.
std::jthread watch_progress(const fs::path& folder, std::function<void(const std::string&)> show);

}  // namespace ridge::collect::nvidia
