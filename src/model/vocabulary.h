#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace ridge::inline model {

/// AMD's words and phrases, each with what another vendor calls it.
using Vocabulary = std::span<const std::pair<std::string, std::string>>;

/// Replaces whole words and phrases, by the first entry that fits. A metric's key, such as
/// "wave.count", is one word. A replacement that starts a later sentence gets a capital.
std::string translate(std::string_view text, Vocabulary vocabulary);

/// Likewise, with a capital for each word of a replacement.
std::string translate_title(std::string_view title, Vocabulary vocabulary);

}  // namespace ridge::inline model
