#pragma once

#include <algorithm>

namespace tbb {

void parallel_sort(auto& items, const auto& less) { std::sort(items.begin(), items.end(), less); }

}  // namespace tbb
