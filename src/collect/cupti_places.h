#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "base/io/installation.h"

namespace ridge::collect::nvidia {

/// Profiling on NVIDIA's GPUs loads two libraries. This is where Ridge's injected one belongs.
inline std::filesystem::path collector_library() { return installed_file("libridge_cupti.so"); }

/// Gives the names under which to try loading a library of the CUDA toolkit, for the injected
/// collector and for the check of it. The bare name comes first because it also finds a copy that
/// the program has loaded already.
inline std::vector<std::string> places_of(const std::string& library) {
  std::vector<std::string> places = {library};
  const char* const roots[] = {std::getenv("CUDA_HOME"), std::getenv("CUDA_PATH"),
                               "/usr/local/cuda"};
  for (const char* root : roots) {
    if (root == nullptr) continue;
    for (const char* folder : {"/lib64/", "/lib/", "/extras/CUPTI/lib64/"}) {
      places.push_back(root + (folder + library));
    }
  }
  return places;
}

}  // namespace ridge::collect::nvidia
