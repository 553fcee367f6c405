#pragma once

#include <cuda.h>
#include <cupti_profiler_host.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace ridge::collect::nvidia {

/// Counters, as CUPTI takes them. The text belongs to the Request.
using CounterNames = std::vector<const char*>;

/// Counters, and how the hardware is to be programmed for them.
struct CounterConfig {
  CounterNames names;
  std::vector<uint8_t> image;
  size_t passes = 0;

  /// False for counters that patch the kernel's code, which makes it several times slower.
  bool has_time() const;
};

/// What CUPTI knows of the counters of one context's chip. None of this touches the GPU.
class CounterCatalog {
 public:
  explicit CounterCatalog(CUcontext context);

  bool has(const char* counter) const;
  /// Each stage gets passes of its own, in this order. Within one, CUPTI chooses the passes.
  CounterConfig configure(std::vector<CounterNames> stages) const;
  /// The values of one dispatch in a counter data image: NaN for those that it lacks.
  std::vector<double> evaluate(std::span<const uint8_t> data, size_t dispatch,
                               CounterNames names) const;

 private:
  struct HostDeleter {
    void operator()(CUpti_Profiler_Host_Object* host) const;
  };
  using Host = std::unique_ptr<CUpti_Profiler_Host_Object, HostDeleter>;

  Host open_host() const;

  std::string chip_;
  /// Empty for the chips that CUPTI knows by name, because asking takes 0.2 s or more.
  std::vector<uint8_t> availability_;
  Host host_;
};

}  // namespace ridge::collect::nvidia
