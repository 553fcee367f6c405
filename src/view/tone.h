#pragma once

#include <boost/describe/enum.hpp>
#include <cstdint>

namespace ridge::view {

/// A tone says how text is meant. Each front end has its own weights and colours for these.
enum class Tone : uint8_t { kPlain, kStrong, kMuted, kAccent, kWarning, kGood, kBad };
BOOST_DESCRIBE_ENUM(Tone, kPlain, kStrong, kMuted, kAccent, kWarning, kGood, kBad)

}  // namespace ridge::view
