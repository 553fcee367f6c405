#pragma once

#include <functional>

namespace ridge::collect::nvidia {

/// Has `save` called before the process dies of a signal that it does not handle itself, such as
/// Ctrl-C, an abort or a segmentation fault. It then dies as it would have. Call this once.
void save_before_fatal_signal(std::function<void()> save);

}  // namespace ridge::collect::nvidia
