#include "output/perfetto/packet_writer.h"

#include <array>
#include <bit>
#include <protozero/varint.hpp>
#include <utility>

namespace ridge::output {
namespace {

using namespace import::perfetto;
using protozero::pbf_builder;

constexpr size_t kBytesPerWrite = size_t{1} << 20;
constexpr uint32_t kSequenceId = 1;

/// This encodes a few integer fields on the stack. They are nearly all of a trace, and protozero's
/// builder resizes its string for each, and moves each message once it knows the length.
class IntegerFields {
 public:
  IntegerFields& add(auto field, uint64_t value) {
    return put(field, protozero::pbf_wire_type::varint, value);
  }
  /// The message itself must follow these fields.
  IntegerFields& start_message(auto field, size_t length) {
    return put(field, protozero::pbf_wire_type::length_delimited, length);
  }

  std::string_view bytes() const { return {bytes_.data(), size_}; }

  /// Gives the bytes of a field with this value, or of the start of a message of this length.
  static size_t size_of(auto field, uint64_t value) {
    return varint_size(static_cast<uint64_t>(field) << kTypeBits) + varint_size(value);
  }

 private:
  static constexpr size_t kMostFields = 7;
  static constexpr unsigned kTypeBits = 3;

  static size_t varint_size(uint64_t value) { return (std::bit_width(value | 1U) + 6) / 7; }

  IntegerFields& put(auto field, protozero::pbf_wire_type type, uint64_t value) {
    const uint64_t tag = static_cast<uint64_t>(field) << kTypeBits | static_cast<uint64_t>(type);
    char* end = &bytes_[size_];
    end += protozero::add_varint_to_buffer(end, tag);
    end += protozero::add_varint_to_buffer(end, value);
    size_ = static_cast<size_t>(end - bytes_.data());
    return *this;
  }

  std::array<char, 2 * kMostFields * protozero::max_varint_length> bytes_;
  size_t size_ = 0;
};

}  // namespace

void PacketWriter::add_packet(uint32_t flags, const auto& fill) {
  {
    pbf_builder<TraceFile> trace(unwritten_);
    pbf_builder<Packet> packet(trace, TraceFile::kPacket);
    packet.add_uint32(Packet::kSequenceId, kSequenceId);
    packet.add_uint32(Packet::kSequenceFlags, flags);
    fill(packet);
  }
  write_if_full();
}

void PacketWriter::write_if_full() {
  if (unwritten_.size() < kBytesPerWrite) return;
  std::string full = std::exchange(unwritten_, take_written_buffer());
  writing_ = std::async(std::launch::async, [this, full = std::move(full)]() mutable {
    out_.write(full);
    full.clear();
    return std::move(full);
  });
}

std::string PacketWriter::take_written_buffer() { return writing_.valid() ? writing_.get() : ""; }

uint64_t PacketWriter::describe_track(uint64_t parent, const auto& fill) {
  add_packet(kNeedsState, [&](pbf_builder<Packet>& packet) {
    pbf_builder<Track> track(packet, Packet::kTrackDescriptor);
    track.add_uint64(Track::kUuid, ++tracks_);
    if (parent != 0) track.add_uint64(Track::kParent, parent);
    fill(track);
  });
  return tracks_;
}

PacketWriter::PacketWriter(File& out) : out_(out) {
  add_packet(kStateCleared, [](pbf_builder<Packet>& /*packet*/) {});
}

uint64_t PacketWriter::add_process(int64_t pid, std::string_view name) {
  return describe_track(0, [&](pbf_builder<Track>& track) {
    pbf_builder<Owner> process(track, Track::kProcess);
    process.add_int32(Owner::kPid, static_cast<int32_t>(pid));
    process.add_string(Owner::kProcessName, name.data(), name.size());
  });
}

uint64_t PacketWriter::add_thread(uint64_t process_track, int64_t pid, int64_t tid) {
  return describe_track(process_track, [&](pbf_builder<Track>& track) {
    pbf_builder<Owner> thread(track, Track::kThread);
    thread.add_int32(Owner::kPid, static_cast<int32_t>(pid));
    thread.add_int64(Owner::kTid, tid);
  });
}

uint64_t PacketWriter::add_track(uint64_t process_track, std::string_view name, bool is_counter) {
  return describe_track(process_track, [&](pbf_builder<Track>& track) {
    track.add_string(Track::kName, name.data(), name.size());
    if (is_counter) track.add_message(Track::kCounter, "", 0);
  });
}

void PacketWriter::add_event(EventType type, uint64_t track, int64_t time, const Fields& fields) {
  const auto size_of = [](auto field, auto value) {
    return IntegerFields::size_of(field, static_cast<uint64_t>(value));
  };
  const size_t event_size =
      size_of(Event::kType, type) + size_of(Event::kTrack, track) + fields.bytes_.size();
  const size_t packet_size =
      size_of(Packet::kSequenceId, kSequenceId) + size_of(Packet::kSequenceFlags, kNeedsState) +
      size_of(Packet::kTimestamp, time) + size_of(Packet::kTrackEvent, event_size) + event_size;
  IntegerFields head;
  head.start_message(TraceFile::kPacket, packet_size)
      .add(Packet::kSequenceId, kSequenceId)
      .add(Packet::kSequenceFlags, kNeedsState)
      .add(Packet::kTimestamp, static_cast<uint64_t>(time))
      .start_message(Packet::kTrackEvent, event_size)
      .add(Event::kType, static_cast<uint64_t>(type))
      .add(Event::kTrack, track);
  unwritten_.append(head.bytes()).append(fields.bytes_);
  write_if_full();
}

void PacketWriter::finish() { out_.write(std::exchange(unwritten_, take_written_buffer())); }

uint64_t PacketWriter::intern(Interned kind, std::string_view text) {
  Names& names = interned_[kind];
  const size_t known = names.size();
  // No text has the id 0.
  const uint64_t id = uint64_t{names.intern(text)} + 1;
  if (names.size() == known) return id;
  add_packet(kNeedsState, [&](pbf_builder<Packet>& packet) {
    pbf_builder<Interned> interned(packet, Packet::kInternedData);
    pbf_builder<InternedText> entry(interned, kind);
    entry.add_uint64(InternedText::kId, id);
    entry.add_string(InternedText::kText, text.data(), text.size());
  });
  return id;
}

PacketWriter::Key PacketWriter::key(std::string_view name) {
  return Key{intern(Interned::kAnnotationName, name)};
}

using Fields = PacketWriter::Fields;

void Fields::add_argument(std::string_view name, const auto& add_value) {
  pbf_builder<Event> event(bytes_);
  Argument argument(event, Event::kAnnotation);
  argument.add_uint64(Annotation::kNameId, writer_->intern(Interned::kAnnotationName, name));
  add_value(argument);
}

Fields& Fields::name(std::string_view category, std::string_view name) {
  pbf_builder<Event> event(bytes_);
  event.add_uint64(Event::kCategoryId, writer_->intern(Interned::kCategory, category));
  event.add_uint64(Event::kNameId, writer_->intern(Interned::kEventName, name));
  return *this;
}

Fields& Fields::flow_from_here(uint64_t flow) {
  pbf_builder<Event>(bytes_).add_fixed64(Event::kFlow, flow);
  return *this;
}

Fields& Fields::flow_to_here(uint64_t flow) {
  pbf_builder<Event>(bytes_).add_fixed64(Event::kTerminatingFlow, flow);
  return *this;
}

Fields& Fields::counter_value(double value) {
  pbf_builder<Event>(bytes_).add_double(Event::kCounterValue, value);
  return *this;
}

Fields& Fields::count(Key key, int64_t value) {
  if (value < 0) return *this;
  const auto name = static_cast<uint64_t>(key);
  const auto count = static_cast<uint64_t>(value);
  IntegerFields argument;
  argument
      .start_message(Event::kAnnotation, IntegerFields::size_of(Annotation::kNameId, name) +
                                             IntegerFields::size_of(Annotation::kSigned, count))
      .add(Annotation::kNameId, name)
      .add(Annotation::kSigned, count);
  bytes_ += argument.bytes();
  return *this;
}

Fields& Fields::number(std::string_view name, double value) {
  add_argument(name, [&](Argument& argument) { argument.add_double(Annotation::kDouble, value); });
  return *this;
}

Fields& Fields::text(std::string_view name, std::string_view value) {
  add_argument(name, [&](Argument& argument) {
    argument.add_uint64(Annotation::kStringId, writer_->intern(Interned::kString, value));
  });
  return *this;
}

Fields& Fields::numbers(std::string_view name, const std::map<std::string, double>& values) {
  if (values.empty()) return *this;
  add_argument(name, [&](Argument& argument) {
    for (const auto& [key, value] : values) {
      Argument entry(argument, Annotation::kDictEntry);
      entry.add_uint64(Annotation::kNameId, writer_->intern(Interned::kAnnotationName, key));
      entry.add_double(Annotation::kDouble, value);
    }
  });
  return *this;
}

Fields& Fields::add(const Fields& more) {
  bytes_ += more.bytes_;
  return *this;
}

}  // namespace ridge::output
