#pragma once

namespace ridge::inline model {

/// Says whether dispatches with this range of nanoseconds may be taken to do the same work.
inline bool is_steady(double shortest, double longest) {
  constexpr double kSpread = 1.1;
  constexpr double kJitterNs = 1500;
  return longest <= shortest * kSpread + kJitterNs;
}

}  // namespace ridge::inline model
