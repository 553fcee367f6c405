// This reader streams the events of a Perfetto trace to callbacks.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <variant>

#include "base/io/file.h"

namespace ridge::import {

/// The start of a slice, or an instant, with its interned texts looked up.
struct PerfettoEvent {
  struct Argument {
    std::string_view name;
    /// What `classify` made of the name.
    int role = 0;
    std::variant<std::monostate, int64_t, double, std::string_view> value;
  };

  std::string_view category;
  std::string_view name;
  /// This is the process that owns the event's track, or 0.
  int64_t pid = 0;
  std::span<const Argument> arguments;
};

struct PerfettoHandlers {
  /// This is called once for an interned name of an argument, however many events have it.
  std::function<int(std::string_view argument)> classify;
  std::function<void(const PerfettoEvent&)> on_event;
  /// This is told from time to time how many more of the file's own bytes are done.
  std::function<void(uint64_t file_bytes)> on_progress;
};

/// What a trace lacks.
struct PerfettoEnd {
  bool is_cut_short = false;
  /// The buffer of its writer was full.
  bool lost_events = false;
};

/// Streams the track events of a Perfetto trace, plain or compressed. Throws an InputError if the
/// file is no such trace.
PerfettoEnd read_perfetto_events(const fs::path& path, const PerfettoHandlers& handlers);

}  // namespace ridge::import
