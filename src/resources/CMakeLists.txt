ridge_library(resources
  PUBLIC ridge_model
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::elf PkgConfig::isal PkgConfig::zstd)
