#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace ridge {

/// Replaces whole words and phrases, by the first entry that fits. A metric's key, such as
/// "wave.count", is one word. A replacement that starts a later sentence gets a capital.
std::string translate(std::string_view text,
                      std::span<const std::pair<std::string, std::string>> vocabulary);

}  // namespace ridge
