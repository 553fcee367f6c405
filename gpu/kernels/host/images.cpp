#include "kernels/host/images.h"

#include <string>
#include <vector>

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
  std::vector<std::string> targets;
  for (const Image& image : built_images()) {
    if (image.target == target_for(arch)) return image;
    targets.emplace_back(image.target);
  }
  throw InputError("this build has no GPU kernels for {}, only for {}", arch, join(targets, ", "));
}

}  // namespace ridge::kernels
