#pragma once

#include <boost/container_hash/hash.hpp>
#include <cstddef>

#include "model/launch.h"

namespace ridge::inline model {

/// This lets a launch be a key of Boost's hash maps.
inline size_t hash_value(const Launch& launch) {
  size_t hash = 0;
  for (const LaunchProperty& property : kLaunchProperties) {
    boost::hash_combine(hash, launch.*property.member);
  }
  return hash;
}

}  // namespace ridge::inline model
