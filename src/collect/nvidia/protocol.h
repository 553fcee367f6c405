#pragma once

#include <array>
#include <cstdint>

/// What Ridge and the library that it injects say to each other. Both are built from this header
/// and installed together, so the format needs no version.
///
/// They meet in a folder, where Ridge leaves a Request. Each process that starts CUDA adds one file
/// of records. A record is a Header, one of the structs below as it lies in memory, and for some a
/// tail of text or numbers.
namespace ridge::collect::nvidia::protocol {

inline constexpr char kFolderVariable[] = "RIDGE_RECORD_FOLDER";
inline constexpr char kRecordExtension[] = ".records";

/// The time of a counted launch, in nanoseconds. Every pass that can count it does.
inline constexpr char kTimeCounter[] = "gpu__time_duration.sum";

enum class Kind : uint32_t {
  kProcess,
  kGpu,
  kText,
  kLaunch,
  kCounted,
  kPass,
  kValues,
  kCopy,
  kCall,
  kMarker,
  kProblem,
  kEnd,
};

struct Header {
  Kind kind{};
  /// Of the struct and its tail.
  uint32_t size = 0;
};

struct Process {
  static constexpr Kind kKind = Kind::kProcess;
  int64_t pid = 0;
};

/// The card behind an ordinal, which means nothing outside its process.
struct Gpu {
  static constexpr Kind kKind = Kind::kGpu;
  uint32_t ordinal = 0;
  std::array<uint8_t, 16> uuid{};
};

/// Gives a number to the text in its tail, which may be thousands of characters long. Numbers go up
/// from 0, and are given before they are used.
struct Text {
  static constexpr Kind kKind = Kind::kText;
  uint32_t id = 0;
};

struct Launch {
  static constexpr Kind kKind = Kind::kLaunch;
  /// Both 0 when the launch was counted, or the driver could not time it.
  uint64_t start_ns = 0;
  uint64_t end_ns = 0;
  uint64_t blocks = 0;
  uint32_t threads_per_block = 0;
  /// The driver call that made it. All the kernels of one graph launch share it.
  uint32_t call = 0;
  /// A Text, as the linker spells it.
  uint32_t kernel = 0;
  uint32_t gpu = 0;
  uint32_t stream = 0;
  uint32_t shared_bytes = 0;
  uint32_t registers = 0;
  bool in_graph = false;
};

/// The pass of a launch that was replayed until it had every counter.
inline constexpr int32_t kEveryPass = -1;

/// Says that a launch was counted. Its Values follow later, unless counting fails.
struct Counted {
  static constexpr Kind kKind = Kind::kCounted;
  uint32_t call = 0;
  /// The place in the program that the launch came from, numbered within its context.
  uint32_t context = 0;
  uint32_t site = 0;
  int32_t pass = kEveryPass;
  /// Local memory per thread. It is here because CUPTI's trace gives 0 for every kernel.
  uint32_t local_bytes = 0;
};

/// The tail names the counters of a pass, with a space after each.
struct Pass {
  static constexpr Kind kKind = Kind::kPass;
  int32_t index = kEveryPass;
};

/// The tail has a double for each counter of the launch's pass: NaN for those that CUPTI missed.
struct Values {
  static constexpr Kind kKind = Kind::kValues;
  uint32_t call = 0;
};

struct Copy {
  static constexpr Kind kKind = Kind::kCopy;
  enum class Way : uint32_t { kToDevice, kToHost, kWithinDevices, kWithinHost, kFill, kOther };
  uint64_t start_ns = 0;
  uint64_t end_ns = 0;
  uint64_t bytes = 0;
  uint32_t call = 0;
  uint32_t gpu = 0;
  uint32_t stream = 0;
  Way way = Way::kOther;
};

/// A call of the runtime or the driver. One that the runtime passes on to the driver keeps its id.
struct Call {
  static constexpr Kind kKind = Kind::kCall;
  uint64_t start_ns = 0;
  uint64_t end_ns = 0;
  uint32_t id = 0;
  /// A Text.
  uint32_t function = 0;
  uint32_t thread = 0;
};

/// An NVTX mark, or one end of a range.
struct Marker {
  static constexpr Kind kKind = Kind::kMarker;
  enum class Edge : uint32_t { kStart, kEnd, kInstant };
  uint64_t time_ns = 0;
  /// The same at both ends.
  uint32_t id = 0;
  uint32_t text = 0;
  uint32_t thread = 0;
  Edge edge = Edge::kInstant;
};

/// Why something was not measured. The tail has the detail.
struct Problem {
  static constexpr Kind kKind = Kind::kProblem;
  enum class Cause : uint32_t {
    kOther,
    kNoCupti,
    kNoPermission,
    kUnknownCounter,
    kCounterNeedsReplay,
    kLostEvents,
  };
  Cause cause = Cause::kOther;
};

/// The last record. A file without it may lack launches.
struct End {
  static constexpr Kind kKind = Kind::kEnd;
};

}  // namespace ridge::collect::nvidia::protocol
