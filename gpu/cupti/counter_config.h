#pragma once

#include <cuda.h>
#include <cupti_profiler_host.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "collect/nvidia/protocol.h"

namespace ridge::nvidia {

/// A list of counters, scheduled into replay passes for the GPU of one context.
class CounterConfig {
 public:
  /// `wanted` must outlive this object.
  CounterConfig(CUcontext context, std::span<const std::string> wanted);

  /// The wanted counters that this chip does not have. The others are collected all the same.
  const std::vector<std::string>& unknown() const { return unknown_; }

  std::span<const char*> names() { return names_; }
  std::span<const uint8_t> image() const { return image_; }

  /// The values of the one launch in `data`.
  protocol::Sample evaluate(std::span<const uint8_t> data);

 private:
  struct HostDeleter {
    void operator()(CUpti_Profiler_Host_Object* host) const;
  };

  bool chip_has(const char* counter) const;
  void schedule();

  std::vector<uint8_t> availability_;
  std::unique_ptr<CUpti_Profiler_Host_Object, HostDeleter> host_;
  std::vector<const char*> names_;
  std::vector<std::string> unknown_;
  std::vector<uint8_t> image_;
};

}  // namespace ridge::nvidia
