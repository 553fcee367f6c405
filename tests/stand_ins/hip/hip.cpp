// A stand-in for the HIP runtime. It runs no kernel, but keeps a clock that each dispatch advances.
//
// STAND_IN_HIP_FOLDER  gets `calls`, a line for each that matters, and `image`, the code object.
//                      It may hold `costs`: a kernel, and its ns for one thread's turn of the loop.
// STAND_IN_HIP_FREE    bytes of free memory
// STAND_IN_HIP_SHARED  another process takes every other time slice
// STAND_IN_HIP_FAIL    the function that fails

#include <elf.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <string>
#include <string_view>

namespace {

enum Status { kSuccess = 0, kOutOfMemory = 2, kInvalidImage = 200, kNotFound = 500 };

constexpr double kDefaultTurnNs = 1e-3;
constexpr double kLaunchNs = 2000;
constexpr double kTimeSliceNs = 2e6;

struct Function {
  std::string name;
  double turn_ns = kDefaultTurnNs;
};

std::string_view image;
std::deque<Function> functions;
std::deque<double> events;
double now_ns = 0;
int launches = 0;
/// Stands for device memory, which only kernels may touch.
char buffer = 0;

std::string setting(const char* name) {
  const char* value = std::getenv(("STAND_IN_HIP_" + std::string(name)).c_str());
  return value != nullptr ? value : "";
}

std::string file(const char* name) {
  return setting("FOLDER").empty() ? "/dev/null" : setting("FOLDER") + "/" + name;
}

template <class... Fields>
void record(const Fields&... fields) {
  std::ofstream calls(file("calls"), std::ios::app);
  ((calls << fields << ' '), ...) << '\n';
}

size_t free_bytes() { return setting("FREE").empty() ? 64UL << 30 : std::stoul(setting("FREE")); }

Status outcome(const char* function) {
  return setting("FAIL") == function ? kInvalidImage : kSuccess;
}

}  // namespace

extern "C" {

Status hipDrvGetErrorName(Status status, const char** name) {
  *name = status == kOutOfMemory ? "hipErrorOutOfMemory" : "hipErrorInvalidImage";
  return kSuccess;
}

Status hipInit(unsigned) {
  // The stand-in for rocprofv3 learns in this way what a process launches.
  if (const char* processes = std::getenv("STAND_IN_PROCESSES")) {
    std::ofstream(processes + ("/" + std::to_string(getpid()))) << file("dispatches.pickle");
  }
  return outcome(__func__);
}

Status hipDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return outcome(__func__);
}

Status hipSetDevice(int device) {
  record("device", device);
  return outcome(__func__);
}

Status hipDeviceGetPCIBusId(char* address, int size, int device) {
  std::snprintf(address, size, "0000:%02X:00.0", 0x05 + 0x10 * device);
  return outcome(__func__);
}

Status hipModuleLoadData(void** module, const void* bytes) {
  const auto& header = *static_cast<const Elf64_Ehdr*>(bytes);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_machine != EM_AMDGPU) {
    return kInvalidImage;
  }
  image = {static_cast<const char*>(bytes),
           header.e_shoff + size_t{header.e_shnum} * header.e_shentsize};
  std::ofstream(file("image"), std::ios::binary) << image;
  *module = &image;
  return outcome(__func__);
}

Status hipModuleGetFunction(Function** function, void*, const char* name) {
  // Each kernel has a descriptor among the symbols.
  if (image.find(std::string(name) + ".kd") == std::string_view::npos) return kNotFound;
  *function = &functions.emplace_back(Function{name});
  std::ifstream costs(file("costs"));
  for (Function listed; costs >> listed.name >> listed.turn_ns;) {
    if (listed.name == name) **function = listed;
  }
  return outcome(__func__);
}

Status hipMemGetInfo(size_t* free, size_t* total) {
  *free = *total = free_bytes();
  return outcome(__func__);
}

Status hipMalloc(void** address, size_t bytes) {
  if (bytes > free_bytes()) return kOutOfMemory;
  record("allocate", bytes);
  *address = &buffer;
  return outcome(__func__);
}

Status hipMemsetD8(void*, unsigned char, size_t) { return outcome(__func__); }

Status hipModuleLaunchKernel(Function* function, unsigned workgroups, unsigned, unsigned,
                             unsigned threads, unsigned, unsigned, unsigned, void*,
                             void** arguments, void**) {
  const auto tiles = *static_cast<uint32_t*>(arguments[1]);
  const auto trips = *static_cast<uint32_t*>(arguments[2]);
  if (*static_cast<void**>(arguments[0]) != &buffer || workgroups == 0 || trips == 0) std::abort();
  record("launch", function->name, workgroups, threads, tiles, trips);
  now_ns += kLaunchNs + function->turn_ns * workgroups * threads * trips;
  if (!setting("SHARED").empty() && ++launches % 2 == 0) now_ns += kTimeSliceNs;
  return outcome(__func__);
}

Status hipEventCreateWithFlags(double** event, unsigned) {
  *event = &events.emplace_back();
  return outcome(__func__);
}

Status hipEventRecord(double* event, void*) {
  *event = now_ns;
  return outcome(__func__);
}

Status hipEventSynchronize(double*) { return outcome(__func__); }

Status hipEventElapsedTime(float* milliseconds, double* start, double* stop) {
  *milliseconds = static_cast<float>((*stop - *start) / 1e6);
  return outcome(__func__);
}

}  // extern "C"
