#pragma once

#include <cstdint>
#include <future>
#include <map>
#include <protozero/pbf_builder.hpp>
#include <string>
#include <string_view>

#include "base/io/file.h"
#include "import/trace/perfetto_schema.h"
#include "model/names.h"

namespace ridge::output {

/// A PacketWriter writes a Perfetto trace as a sequence of packets, with each text spelt out once.
class PacketWriter {
 public:
  /// This stands for an argument's name, so that a frequent one need not be looked up each time.
  enum class Key : uint64_t {};

  /// These are fields of a track event. Any number of them, one after another, make an event.
  class Fields {
   public:
    explicit Fields(PacketWriter& writer) : writer_(&writer) {}

    Fields& name(std::string_view category, std::string_view name);
    Fields& flow_from_here(uint64_t flow);
    Fields& flow_to_here(uint64_t flow);
    Fields& counter_value(double value);

    // These add arguments, which the viewer lists. A negative count is unknown, and is left out.
    Fields& count(Key key, int64_t value);
    Fields& count(std::string_view name, int64_t value) { return count(writer_->key(name), value); }
    Fields& number(std::string_view name, double value);
    Fields& text(std::string_view name, std::string_view value);
    Fields& numbers(std::string_view name, const std::map<std::string, double>& values);

    Fields& add(const Fields& more);

   private:
    friend PacketWriter;
    using Argument = protozero::pbf_builder<import::perfetto::Annotation>;

    void add_argument(std::string_view name, const auto& add_value);

    PacketWriter* writer_;
    std::string bytes_;
  };

  explicit PacketWriter(File& out);

  Key key(std::string_view name);

  // Each returns the new track's uuid.
  uint64_t add_process(int64_t pid, std::string_view name);
  uint64_t add_thread(uint64_t process_track, int64_t pid, int64_t tid);
  uint64_t add_track(uint64_t process_track, std::string_view name, bool is_counter = false);

  void add_event(import::perfetto::EventType type, uint64_t track, int64_t time,
                 const Fields& fields);
  void finish();

 private:
  void add_packet(uint32_t flags, const auto& fill);
  void write_if_full();
  std::string take_written_buffer();
  uint64_t describe_track(uint64_t parent, const auto& fill);
  uint64_t intern(import::perfetto::Interned kind, std::string_view text);

  File& out_;
  std::string unwritten_;
  std::map<import::perfetto::Interned, Names> interned_;
  uint64_t tracks_ = 0;
  /// The system takes a third as long to store packets as they take to encode, so it does that
  /// meanwhile. This gives the buffer back.
  std::future<std::string> writing_;
};

}  // namespace ridge::output
