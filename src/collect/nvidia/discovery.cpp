#include "collect/nvidia/discovery.h"

#include <fmt/format.h>

#include <regex>
#include <span>

#include "base/error.h"
#include "collect/gpu_library.h"

namespace ridge::collect::nvidia {
namespace {

/// The few constants of cuda.h that are needed, so that Ridge builds without it. They are part of
/// the driver's ABI.
constexpr int kNoDeviceError = 100;
enum class Attribute : int {
  kMaxThreadsPerBlock = 1,
  kWarpSize = 10,
  kClockKhz = 13,
  kMultiprocessors = 16,
  kMemoryClockKhz = 36,
  kMemoryBusBits = 37,
  kL2Bytes = 38,
  kMaxThreadsPerMultiprocessor = 39,
  kMajorVersion = 75,
  kMinorVersion = 76,
};

/// At two transfers a cycle this is 32 bytes, as on AMD, so one formula gives both peaks.
constexpr double kBitsPerMemoryChannel = 128;

double attribute_of(const GpuLibrary& driver, int device, Attribute attribute) {
  int value = 0;
  driver.call("cuDeviceGetAttribute", &value, attribute, device);
  return value;
}

/// As nvidia-smi and CUDA_VISIBLE_DEVICES spell it.
std::string uuid_text(std::span<const uint8_t, 16> uuid) {
  const auto hex = [&](size_t first, size_t count) {
    return fmt::format("{:02x}", fmt::join(uuid.subspan(first, count), ""));
  };
  return fmt::format("GPU-{}-{}-{}-{}-{}", hex(0, 4), hex(4, 2), hex(6, 2), hex(8, 2), hex(10, 6));
}

/// "H100" for "NVIDIA H100 80GB HBM3", "RTX4090" for "NVIDIA GeForce RTX 4090". It names a folder.
std::string model_of(const std::string& product) {
  const std::regex brand("NVIDIA|GeForce|Tesla|Quadro");
  const std::regex after_first_number(R"((\d[[:alnum:]]*).*)");
  const std::regex punctuation("[^[:alnum:]]");
  const std::string bare = std::regex_replace(product, brand, "");
  const std::string model =
      std::regex_replace(std::regex_replace(bare, after_first_number, "$1"), punctuation, "");
  return model.empty() ? "NVIDIA" : model;
}

Facts facts_of(const GpuLibrary& driver, int device) {
  using enum Attribute;
  const auto get = [&](Attribute attribute) { return attribute_of(driver, device, attribute); };
  Facts facts = {
      {"compute_units", get(kMultiprocessors)},
      {"wave_size", get(kWarpSize)},
      {"max_waves_per_cu", get(kMaxThreadsPerMultiprocessor) / get(kWarpSize)},
      {"max_workgroup_size", get(kMaxThreadsPerBlock)},
      {"l2_kib", get(kL2Bytes) / 1024},
      {"clock_mhz", get(kClockKhz) / 1000},
      {"memory_clock_mhz", get(kMemoryClockKhz) / 1000},
      {"memory_channels", get(kMemoryBusBits) / kBitsPerMemoryChannel},
  };
  // The driver gives 0 for what it does not know.
  std::erase_if(facts, [](const auto& fact) { return !(fact.second > 0); });
  return facts;
}

Gpu describe(const GpuLibrary& driver, int ordinal) {
  int device = 0;
  driver.call("cuDeviceGet", &device, ordinal);
  std::array<char, 256> product{};
  driver.call("cuDeviceGetName", product.data(), static_cast<int>(product.size() - 1), device);
  int version = 0;
  driver.call("cuDriverGetVersion", &version);

  Gpu gpu;
  driver.call("cuDeviceGetUuid_v2", gpu.uuid.data(), device);
  gpu.device.arch = fmt::format("sm_{}{}", attribute_of(driver, device, Attribute::kMajorVersion),
                                attribute_of(driver, device, Attribute::kMinorVersion));
  gpu.device.model = model_of(product.data());
  gpu.device.facts = facts_of(driver, device);
  gpu.device.details = {
      {"product_name", product.data()},
      {"gpu_uuid", uuid_text(gpu.uuid)},
      {"cuda_version", fmt::format("{}.{}", version / 1000, version % 1000 / 10)},
  };
  return gpu;
}

}  // namespace

Discovery discover_gpus() {
  const GpuLibrary driver = GpuLibrary::cuda();
  if (!driver.is_installed()) return {.why_none = "no NVIDIA driver is installed"};
  const int error = driver.try_call("cuInit", 0U);
  if (error != 0 && error != kNoDeviceError) {
    return {.why_none = "the NVIDIA driver does not start: " + driver.error_name(error)};
  }
  int count = 0;
  if (error == 0) driver.call("cuDeviceGetCount", &count);
  if (count == 0) return {.why_none = "the NVIDIA driver sees none; check CUDA_VISIBLE_DEVICES"};

  Discovery found;
  for (int ordinal = 0; ordinal < count; ++ordinal) found.gpus.push_back(describe(driver, ordinal));
  return found;
}

}  // namespace ridge::collect::nvidia
