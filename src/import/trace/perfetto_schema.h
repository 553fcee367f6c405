#pragma once

#include <cstdint>
#include <string_view>

/// These numbers identify the fields of Perfetto's perfetto_trace.proto that Ridge reads or writes.
namespace ridge::import::perfetto {

enum class TraceFile : uint32_t { kPacket = 1 };

enum class Packet : uint32_t {
  kTimestamp = 8,
  kSequenceId = 10,
  kTrackEvent = 11,
  kInternedData = 12,
  kSequenceFlags = 13,
  kTraceStats = 35,
  kCompressedPackets = 50,
  kTrackDescriptor = 60,
  kZstdCompressedPackets = 133,
};

inline constexpr uint32_t kStateCleared = 1;
inline constexpr uint32_t kNeedsState = 2;

enum class Event : uint32_t {
  kCategoryId = 3,
  kAnnotation = 4,
  kType = 9,
  kNameId = 10,
  kTrack = 11,
  kCategory = 22,
  kName = 23,
  kCounterValue = 44,
  kFlow = 47,
  kTerminatingFlow = 48,
};

enum class EventType : int32_t { kBegin = 1, kEnd = 2, kInstant = 3, kCounter = 4 };

enum class Annotation : uint32_t {
  kNameId = 1,
  kUnsigned = 3,
  kSigned = 4,
  kDouble = 5,
  kString = 6,
  kName = 10,
  kDictEntry = 11,
  kStringId = 17,
};

enum class Interned : uint32_t { kCategory = 1, kEventName = 2, kAnnotationName = 3, kString = 29 };
enum class InternedText : uint32_t { kId = 1, kText = 2 };

enum class Track : uint32_t {
  kUuid = 1,
  kName = 2,
  kProcess = 3,
  kThread = 4,
  kParent = 5,
  kCounter = 8
};
/// ProcessDescriptor and ThreadDescriptor.
enum class Owner : uint32_t { kPid = 1, kTid = 2, kProcessName = 6 };

enum class Stats : uint32_t { kBuffer = 1 };
enum class BufferStats : uint32_t { kChunksOverwritten = 3, kChunksDiscarded = 18 };

// Categories of events. All but the last three are rocprofv3's.

inline constexpr std::string_view kKernelCategory = "kernel_dispatch";
inline constexpr std::string_view kCopyCategory = "memory_copy";
inline constexpr std::string_view kRangeCategory = "marker_api";
inline constexpr std::string_view kCallCategory = "runtime_api";
/// A kernel of a run that counted, whose gaps are the profiler's. It is not read back as a
/// timeline.
inline constexpr std::string_view kCountedCategory = "counted_dispatch";
/// One event, named after the architecture, with the model and the facts of the device.
inline constexpr std::string_view kDeviceCategory = "device";

}  // namespace ridge::import::perfetto
