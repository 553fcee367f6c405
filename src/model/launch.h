// These types describe how a kernel was dispatched: its grid, its resources and its GPU.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/names.h"

namespace ridge::inline model {

/// This stands for a property or time that was not recorded.
inline constexpr int64_t kUnknown = -1;

/// How a kernel was launched.
struct Launch {
  /// Work-items in all, and in one workgroup.
  int64_t grid = kUnknown;
  int64_t workgroup = kUnknown;
  /// Bytes of LDS (shared memory) per workgroup, and of scratch (local memory) per work-item.
  int64_t lds = kUnknown;
  int64_t scratch = kUnknown;
  int64_t vgprs = kUnknown;
  int64_t agprs = kUnknown;
  int64_t sgprs = kUnknown;
  /// VGPRs and AGPRs together, which may be known where neither is. No file has it: analysis does.
  int64_t registers = kUnknown;

  auto operator<=>(const Launch&) const = default;
};

struct LaunchProperty {
  /// As formulas spell it, after the @.
  std::string_view name;
  /// As rocprof-compute's and Ridge's tables spell it.
  std::string_view column;
  int64_t Launch::* member;
};

inline constexpr auto kLaunchProperties = std::to_array<LaunchProperty>({
    {"grid", "Grid_Size", &Launch::grid},
    {"workgroup", "Workgroup_Size", &Launch::workgroup},
    {"lds", "LDS_Per_Workgroup", &Launch::lds},
    {"scratch", "Scratch_Per_Workitem", &Launch::scratch},
    {"vgprs", "Arch_VGPR", &Launch::vgprs},
    {"agprs", "Accum_VGPR", &Launch::agprs},
    {"sgprs", "SGPR", &Launch::sgprs},
});

/// Finds what @name means in a formula: one of kLaunchProperties or `registers`, or else null.
const LaunchProperty* find_launch_property(std::string_view name);

/// One kernel launched one way on one GPU. Dispatches of one shape are taken to do like work.
struct Shape {
  uint32_t kernel = 0;
  int64_t gpu = 0;
  Launch launch;

  auto operator<=>(const Shape&) const = default;
};

/// Holds each kernel name and each shape once.
class Shapes {
 public:
  /// Returns the index of this shape, which is added if it is new.
  uint32_t intern(std::string_view kernel, int64_t gpu, const Launch& launch);
  /// Does the same for a shape of another set.
  uint32_t intern(const Shapes& other, size_t shape) {
    return intern(other.kernel_name(shape), other[shape].gpu, other[shape].launch);
  }

  size_t size() const { return shapes_.size(); }
  const Shape& operator[](size_t index) const { return shapes_[index]; }
  const std::string& kernel_name(size_t shape) const { return kernels_[shapes_[shape].kernel]; }
  const std::vector<std::string>& kernels() const { return kernels_.all(); }

 private:
  Names kernels_;
  std::vector<Shape> shapes_;
  std::map<Shape, uint32_t> shape_index_;
};

}  // namespace ridge::inline model
