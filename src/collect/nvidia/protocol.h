#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

/// What `ridge profile` and the library that it injects say to each other. Both are built from
/// this header and installed together, so the format needs no version.
///
/// They meet in a folder. Ridge leaves a Request there. Each process that starts CUDA adds one
/// file of records, each a line `{"kind": {fields}}`.
namespace ridge::nvidia::protocol {

inline constexpr char kFolderVariable[] = "RIDGE_RECORD_FOLDER";
inline constexpr char kRequestFile[] = "request.json";
inline constexpr char kRecordExtension[] = ".jsonl";

struct Request {
  /// Empty to time the launches and count nothing.
  std::vector<std::string> counters;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, counters)

/// The card behind an ordinal, which means nothing outside its process.
struct Gpu {
  static constexpr char kKind[] = "gpu";
  uint32_t ordinal = 0;
  std::array<uint8_t, 16> uuid{};
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Gpu, ordinal, uuid)

/// Comes before the first launch of a kernel, since names can be thousands of characters long.
struct Kernel {
  static constexpr char kKind[] = "kernel";
  uint32_t id = 0;
  std::string symbol;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Kernel, id, symbol)

struct Launch {
  static constexpr char kKind[] = "launch";
  /// The driver call that made it. All the kernels of one graph launch share it.
  uint32_t call = 0;
  uint32_t kernel = 0;
  uint32_t gpu = 0;
  uint32_t stream = 0;
  /// Both 0 when the driver could not time the launch.
  uint64_t start_ns = 0;
  uint64_t end_ns = 0;
  std::array<uint32_t, 3> blocks{};
  std::array<uint32_t, 3> threads{};
  uint32_t shared_bytes = 0;
  uint32_t registers = 0;
  bool in_graph = false;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, call, kernel, gpu, stream, start_ns, end_ns, blocks,
                                   threads, shared_bytes, registers, in_graph)

/// Says that a launch was replayed, so that the times of its Launch are not the kernel's.
struct Sample {
  static constexpr char kKind[] = "sample";
  uint32_t call = 0;
  /// The time of one execution. 0, with no counters, when counting failed midway.
  uint64_t duration_ns = 0;
  std::map<std::string, double> counters;
  /// Local memory per thread, or -1. It is here because CUPTI's trace gives 0 for every kernel.
  int local_bytes = -1;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sample, call, duration_ns, counters, local_bytes)

/// Why something was not measured.
struct Problem {
  static constexpr char kKind[] = "problem";
  enum class Cause { kOther, kNoCupti, kNoPermission, kUnknownCounter, kLostLaunches };
  Cause cause = Cause::kOther;
  std::string detail;
};
NLOHMANN_JSON_SERIALIZE_ENUM(Problem::Cause, {{Problem::Cause::kOther, "other"},
                                              {Problem::Cause::kNoCupti, "no_cupti"},
                                              {Problem::Cause::kNoPermission, "no_permission"},
                                              {Problem::Cause::kUnknownCounter, "unknown_counter"},
                                              {Problem::Cause::kLostLaunches, "lost_launches"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Problem, cause, detail)

/// The last record. A file without it may lack launches.
struct End {
  static constexpr char kKind[] = "end";
  int pid = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(End, pid)

}  // namespace ridge::nvidia::protocol
