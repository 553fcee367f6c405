#include "kernels/host/images.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace ridge::kernels {
namespace {

std::string_view target_for(std::string_view arch) {
  if (arch == "sm_90") return "sm_90a";
  // The driver compiles this PTX for any later GPU. It has no matrix kernels.
  if (arch.starts_with("sm_") && to_integer(arch.substr(3)) >= 70) return "sm_70";
  return arch;
}

}  // namespace

const Image& image_for(std::string_view arch) {
  const std::span<const Image> images = built_images();
  const auto image = std::ranges::find(images, target_for(arch), &Image::target);
  if (image == images.end()) throw InputError("Ridge has no GPU kernels for {}", arch);
  if (image->bytes == nullptr) {
    throw InputError(
        "the compiler of this build could not make GPU kernels for {}. Install clang-22 and "
        "lld-22, and build again",
        arch);
  }
  return *image;
}

}  // namespace ridge::kernels
