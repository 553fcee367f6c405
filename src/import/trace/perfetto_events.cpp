#include "import/trace/perfetto_events.h"

#include <protozero/pbf_message.hpp>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/io/compression.h"
#include "import/block_stream.h"
#include "import/trace/perfetto_schema.h"

namespace ridge::import {
namespace {

using namespace perfetto;
using protozero::data_view;
using protozero::pbf_message;

constexpr size_t kMaxPacketBytes = size_t{64} << 20;

// Cases name a field with its wire type, so that a field of the wrong type is skipped, not misread.
constexpr uint32_t number(auto field) {
  return protozero::tag_and_type(field, protozero::pbf_wire_type::varint);
}
constexpr uint32_t bytes(auto field) {
  return protozero::tag_and_type(field, protozero::pbf_wire_type::length_delimited);
}
constexpr uint32_t fixed(auto field) {
  return protozero::tag_and_type(field, protozero::pbf_wire_type::fixed64);
}

std::string_view text_of(data_view view) { return {view.data(), view.size()}; }

uint64_t number_in(data_view data, auto field) {
  pbf_message<decltype(field)> message(data);
  return message.next(field, protozero::pbf_wire_type::varint) ? message.get_uint64() : 0;
}

struct Text {
  std::string text;
  int role = 0;
};

/// Texts by id. Writers count ids up from 1, though they need not.
class Texts {
 public:
  Text& add(uint64_t id) {
    if (id == counted_.size() + 1) counted_.emplace_back();
    return id - 1 < counted_.size() ? counted_[id - 1] : others_[id];
  }

  /// An id may be unknown if packets were lost.
  const Text& operator[](uint64_t id) const {
    if (id - 1 < counted_.size()) return counted_[id - 1];
    const auto found = others_.find(id);
    return found == others_.end() ? none_ : found->second;
  }

 private:
  std::vector<Text> counted_;
  std::unordered_map<uint64_t, Text> others_;
  Text none_;
};

/// What the packets of one writer have interned.
struct Sequence {
  Texts categories;
  Texts event_names;
  Texts annotation_names;
  Texts strings;
};

class PacketReader {
 public:
  PacketReader(const fs::path& path, const PerfettoHandlers& handlers)
      : path_(path), handlers_(handlers) {}

  void read(data_view data) {
    data_view event;
    data_view interned;
    uint32_t sequence_id = 0;
    uint32_t flags = 0;
    for (pbf_message<Packet> packet(data); packet.next();) {
      switch (packet.tag_and_type()) {
        case number(Packet::kSequenceId):
          sequence_id = packet.get_uint32();
          break;
        case number(Packet::kSequenceFlags):
          flags = packet.get_uint32();
          break;
        case bytes(Packet::kTrackEvent):
          event = packet.get_view();
          break;
        case bytes(Packet::kInternedData):
          interned = packet.get_view();
          break;
        case bytes(Packet::kTrackDescriptor):
          read_track(packet.get_view());
          break;
        case bytes(Packet::kTraceStats):
          read_stats(packet.get_view());
          break;
        case bytes(Packet::kCompressedPackets):
        case bytes(Packet::kZstdCompressedPackets):
          throw InputError(
              "{} has compressed packets; unpack them into a .pftrace file with Perfetto's "
              "traceconv",
              path_.native());
        default:
          packet.skip();
      }
    }
    Sequence& sequence = sequences_[sequence_id];
    if ((flags & kStateCleared) != 0) sequence = {};
    if (!interned.empty()) read_interned(interned, sequence);
    if (!event.empty()) read_event(event, sequence);
  }

  bool lost_events() const { return lost_events_; }

 private:
  void read_stats(data_view data) {
    for (pbf_message<Stats> stats(data);
         stats.next(Stats::kBuffer, protozero::pbf_wire_type::length_delimited);) {
      const data_view buffer = stats.get_view();
      lost_events_ |= number_in(buffer, BufferStats::kChunksDiscarded) > 0 ||
                      number_in(buffer, BufferStats::kChunksOverwritten) > 0;
    }
  }

  /// A track may be described again, with less.
  void read_track(data_view data) {
    TrackOwner& owner = tracks_[number_in(data, Track::kUuid)];
    for (pbf_message<Track> track(data); track.next();) {
      switch (track.tag_and_type()) {
        case number(Track::kParent):
          owner.parent = track.get_uint64();
          break;
        case bytes(Track::kProcess):
        case bytes(Track::kThread):
          owner.pid = static_cast<int32_t>(number_in(track.get_view(), Owner::kPid));
          break;
        default:
          track.skip();
      }
    }
  }

  int64_t pid_of(uint64_t track) const {
    constexpr int kMaxDepth = 8;
    for (int depth = 0; depth < kMaxDepth; ++depth) {
      const auto owner = tracks_.find(track);
      if (owner == tracks_.end()) break;
      if (owner->second.pid != 0) return owner->second.pid;
      track = owner->second.parent;
    }
    return 0;
  }

  static Text& intern(data_view data, Texts& texts) {
    Text& entry = texts.add(number_in(data, InternedText::kId));
    pbf_message<InternedText> message(data);
    if (message.next(InternedText::kText, protozero::pbf_wire_type::length_delimited)) {
      entry.text = message.get_string();
    }
    return entry;
  }

  void read_interned(data_view data, Sequence& sequence) const {
    for (pbf_message<Interned> interned(data); interned.next();) {
      switch (interned.tag_and_type()) {
        case bytes(Interned::kCategory):
          intern(interned.get_view(), sequence.categories);
          break;
        case bytes(Interned::kEventName):
          intern(interned.get_view(), sequence.event_names);
          break;
        case bytes(Interned::kString):
          intern(interned.get_view(), sequence.strings);
          break;
        case bytes(Interned::kAnnotationName): {
          Text& name = intern(interned.get_view(), sequence.annotation_names);
          name.role = handlers_.classify(name.text);
          break;
        }
        default:
          interned.skip();
      }
    }
  }

  void read_argument(data_view data, const Sequence& sequence) {
    PerfettoEvent::Argument& argument = arguments_.emplace_back();
    for (pbf_message<Annotation> field(data); field.next();) {
      switch (field.tag_and_type()) {
        case number(Annotation::kNameId): {
          const Text& name = sequence.annotation_names[field.get_uint64()];
          argument.name = name.text;
          argument.role = name.role;
          break;
        }
        case bytes(Annotation::kName):
          argument.name = text_of(field.get_view());
          argument.role = handlers_.classify(argument.name);
          break;
        case number(Annotation::kUnsigned):
        case number(Annotation::kSigned):
          argument.value = field.get_int64();
          break;
        case fixed(Annotation::kDouble):
          argument.value = field.get_double();
          break;
        case bytes(Annotation::kString):
          argument.value = text_of(field.get_view());
          break;
        case number(Annotation::kStringId):
          argument.value = std::string_view(sequence.strings[field.get_uint64()].text);
          break;
        default:
          field.skip();
      }
    }
  }

  void read_event(data_view data, const Sequence& sequence) {
    PerfettoEvent event;
    uint64_t track = 0;
    arguments_.clear();
    for (pbf_message<Event> field(data); field.next();) {
      switch (field.tag_and_type()) {
        case number(Event::kType):
          if (const auto type = static_cast<EventType>(field.get_enum());
              type != EventType::kBegin && type != EventType::kInstant) {
            return;
          }
          break;
        case number(Event::kCategoryId):
          event.category = sequence.categories[field.get_uint64()].text;
          break;
        case number(Event::kNameId):
          event.name = sequence.event_names[field.get_uint64()].text;
          break;
        case bytes(Event::kCategory):
          event.category = text_of(field.get_view());
          break;
        case bytes(Event::kName):
          event.name = text_of(field.get_view());
          break;
        case number(Event::kTrack):
          track = field.get_uint64();
          break;
        case bytes(Event::kAnnotation):
          read_argument(field.get_view(), sequence);
          break;
        default:
          field.skip();
      }
    }
    event.pid = pid_of(track);
    event.arguments = arguments_;
    handlers_.on_event(event);
  }

  struct TrackOwner {
    uint64_t parent = 0;
    int64_t pid = 0;
  };

  const fs::path& path_;
  const PerfettoHandlers& handlers_;
  std::unordered_map<uint32_t, Sequence> sequences_;
  std::unordered_map<uint64_t, TrackOwner> tracks_;
  std::vector<PerfettoEvent::Argument> arguments_;
  bool lost_events_ = false;
};

/// Reads the whole packets at the start of `data`, and returns their length.
size_t read_whole_packets(std::string_view data, PacketReader& reader) {
  pbf_message<TraceFile> trace(data.data(), data.size());
  while (true) {
    const size_t done = data.size() - trace.length();
    data_view packet;
    try {
      if (!trace.next()) return done;
      if (trace.tag_and_type() != bytes(TraceFile::kPacket)) {
        throw protozero::invalid_tag_exception();
      }
      packet = trace.get_view();
    } catch (const protozero::end_of_buffer_exception&) {
      return done;
    }
    reader.read(packet);
  }
}

}  // namespace

PerfettoEnd read_perfetto_events(const fs::path& path, const PerfettoHandlers& handlers) {
  const auto source = ByteSource::open(path);
  PacketReader reader(path, handlers);
  std::string unread;
  uint64_t position = 0;
  try {
    for_each_block(*source, [&](std::string_view block, uint64_t end) {
      if (unread.size() > kMaxPacketBytes) throw protozero::invalid_length_exception();
      unread += block;
      unread.erase(0, read_whole_packets(unread, reader));
      handlers.on_progress(end - std::exchange(position, end));
    });
  } catch (const protozero::exception& error) {
    throw InputError("{} is damaged, or is not a Perfetto trace ({})", path.native(), error.what());
  }
  return {.is_cut_short = !unread.empty() || source->cut_short() || position == 0,
          .lost_events = reader.lost_events()};
}

}  // namespace ridge::import
