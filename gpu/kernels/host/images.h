#pragma once

#include <span>
#include <string_view>

namespace ridge::kernels {

/// The kernels as built for one target: an AMD code object, or PTX that ends in a zero.
struct Image {
  std::string_view target;
  /// Null if the compiler of this build lacked the target.
  const char* bytes = nullptr;
};

/// CMake writes the definition.
std::span<const Image> built_images();

/// Throws an InputError if the build has none that runs on `arch`.
const Image& image_for(std::string_view arch);

}  // namespace ridge::kernels
