#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace ridge::collect::nvidia {

/// Leaves all signals to the program's own threads.
void block_signals();

/// Calls `tick` once in each period until it is stopped, on a thread that takes none of the
/// program's signals.
std::jthread start_ticker(std::chrono::milliseconds period, std::function<void()> tick);

}  // namespace ridge::collect::nvidia
