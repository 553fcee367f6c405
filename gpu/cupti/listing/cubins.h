#pragma once

#include <cupti.h>

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "cupti/listing/lasting_effects.h"

namespace ridge::collect::nvidia {

/// Keeps the code of the modules that are loaded, since the driver shows it only while it loads
/// them. Safe to use from any thread.
class Cubins {
 public:
  void add(const CUpti_ModuleResourceData& module);
  void remove(const CUpti_ModuleResourceData& module);

  /// Says whether a kernel of this name, in any module so far, can have the effect.
  bool can_have(LastingEffect effect, const std::string& symbol);
  bool can_have_any_effect(const std::string& symbol) {
    return can_have(LastingEffect::kPrinting, symbol) || can_have(LastingEffect::kHeap, symbol);
  }

  /// Leaves the cubin with this checksum in the folder, for Ridge to disassemble.
  void save(uint32_t checksum, const std::string& folder);

 private:
  struct Cubin {
    std::string bytes;
    std::optional<uint32_t> checksum;
  };

  std::mutex mutex_;
  std::map<uint32_t, Cubin> by_module_;
  std::set<std::pair<LastingEffect, std::string>> effects_;
};

}  // namespace ridge::collect::nvidia
