#pragma once

#include <array>
#include <cstdint>
#include <string>

/// Ridge and the library that it injects talk through these records. Both are built from this
/// header and installed together, so the format needs no version.
///
/// They meet in a folder, where Ridge leaves a Request. Each process that starts CUDA adds one file
/// of records. A record is a Header, one of the structs below as it lies in memory, and for some a
/// tail of text or numbers.
namespace ridge::collect::nvidia::protocol {

inline constexpr char kFolderVariable[] = "RIDGE_RECORD_FOLDER";
inline constexpr char kRecordExtension[] = ".records";
/// Every process adds a byte to this file for each site that gets all its counters.
inline constexpr char kProgressFile[] = "progress";

/// This counter is the time of a dispatch, in nanoseconds. Every pass that can count it does.
inline constexpr char kTimeCounter[] = "gpu__time_duration.sum";

/// Patched code counts these for each instruction. InstructionMetric numbers them.
inline constexpr auto kInstructionMetrics = std::to_array({
    "smsp__sass_inst_executed",
    "smsp__sass_thread_inst_executed",
    "smsp__sass_sectors_mem_global",
    "smsp__sass_sectors_mem_global_ideal",
    "smsp__sass_sectors_mem_local",
    "smsp__sass_l1tex_pipe_lsu_wavefronts_mem_shared",
    "smsp__sass_l1tex_pipe_lsu_wavefronts_mem_shared_ideal",
});
enum InstructionMetric : uint8_t {
  kHits,
  kLanes,
  kGlobalSectors,
  kIdealGlobalSectors,
  kLocalSectors,
  kWavefronts,
  kIdealWavefronts,
};
using InstructionCounts = std::array<uint64_t, kInstructionMetrics.size()>;

/// The code of a listed kernel lies in the folder under this name.
inline std::string cubin_file(uint32_t checksum) { return std::to_string(checksum) + ".cubin"; }

enum class Kind : uint32_t {
  kProcess,
  kGpu,
  kText,
  kDispatch,
  kCounted,
  kPass,
  kValues,
  kRehearsed,
  kSampled,
  kExecuted,
  kListed,
  kCopy,
  kCall,
  kMarker,
  kProblem,
  kEnd,
};

struct Header {
  Kind kind{};
  /// This is the size of the struct and its tail.
  uint32_t size = 0;
};

struct Process {
  static constexpr Kind kKind = Kind::kProcess;
  int64_t pid = 0;
};

/// This names the card behind an ordinal, which means nothing outside its process.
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

struct Dispatch {
  static constexpr Kind kKind = Kind::kDispatch;
  /// Both are 0 when the dispatch was counted as it ran, or the driver could not time it.
  uint64_t start_ns = 0;
  uint64_t end_ns = 0;
  uint64_t blocks = 0;
  uint32_t threads_per_block = 0;
  /// This driver call made it. All the kernels of one graph launch share it.
  uint32_t call = 0;
  /// This numbers the Text of its name, as the linker spells it.
  uint32_t kernel = 0;
  uint32_t gpu = 0;
  uint32_t stream = 0;
  uint32_t shared_bytes = 0;
  uint32_t registers = 0;
  bool in_graph = false;
};

/// This is the pass of a dispatch that was replayed until it had every counter.
inline constexpr int32_t kEveryPass = -1;

/// This says that a dispatch was counted. Its Values follow later, unless counting fails.
struct Counted {
  static constexpr Kind kKind = Kind::kCounted;
  uint32_t call = 0;
  /// The dispatch came from this place in the program, which is numbered within its context.
  uint32_t context = 0;
  uint32_t site = 0;
  int32_t pass = kEveryPass;
  /// CUPTI's trace gives 0 for every kernel's local memory per thread, so it is recorded here.
  uint32_t local_bytes = 0;
  /// The trace's own code may need more.
  uint32_t registers = 0;
};

/// The tail names the counters of a pass, with a space after each.
struct Pass {
  static constexpr Kind kKind = Kind::kPass;
  int32_t index = kEveryPass;
};

/// The tail has a double for each counter of the dispatch's pass: NaN for those that CUPTI missed.
struct Values {
  static constexpr Kind kKind = Kind::kValues;
  uint32_t call = 0;
};

/// Rehearsals left the caches cold for this call's dispatch, which was not counted.
struct Rehearsed {
  static constexpr Kind kKind = Kind::kRehearsed;
  uint32_t call = 0;
  /// The dispatch before it from the same place in the program took so long.
  double usual_ns = 0;
};

/// So many samples of a call's rehearsals found a warp at one instruction. The tail has its state.
struct Sampled {
  static constexpr Kind kKind = Kind::kSampled;
  uint32_t call = 0;
  uint32_t offset = 0;
  uint64_t samples = 0;
};

/// One instruction did this in one rehearsal of a call.
struct Executed {
  static constexpr Kind kKind = Kind::kExecuted;
  uint32_t call = 0;
  uint32_t offset = 0;
  InstructionCounts counts{};
};

/// This follows all the Sampled and Executed of a call. The tail has the kernel's symbol.
struct Listed {
  static constexpr Kind kKind = Kind::kListed;
  uint32_t call = 0;
  /// This is the checksum of the kernel's cubin.
  uint32_t cubin = 0;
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

/// This is a call of the runtime or the driver. One that the runtime passes on keeps its id.
struct Call {
  static constexpr Kind kKind = Kind::kCall;
  uint64_t start_ns = 0;
  uint64_t end_ns = 0;
  uint32_t id = 0;
  /// This numbers the Text of its name.
  uint32_t function = 0;
  uint32_t thread = 0;
};

/// A Marker is an NVTX mark, or one end of a range.
struct Marker {
  static constexpr Kind kKind = Kind::kMarker;
  enum class Edge : uint32_t { kStart, kEnd, kInstant };
  uint64_t time_ns = 0;
  /// This is the same at both ends.
  uint32_t id = 0;
  uint32_t text = 0;
  uint32_t thread = 0;
  Edge edge = Edge::kInstant;
};

/// A Problem says why something was not measured. The tail has the detail.
struct Problem {
  static constexpr Kind kKind = Kind::kProblem;
  enum class Cause : uint32_t {
    kOther,
    kNoCupti,
    kNoPermission,
    kUnknownCounter,
    kCounterNeedsReplay,
    kLostEvents,
    kNoListing,
    kNotRestored,
    kGraphCutShort,
  };
  Cause cause = Cause::kOther;
};

/// This is the last record. A file without it may lack dispatches.
struct End {
  static constexpr Kind kKind = Kind::kEnd;
};

}  // namespace ridge::collect::nvidia::protocol
