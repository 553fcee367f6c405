#pragma once

#include <sys/types.h>

#include <atomic>
#include <exception>
#include <mutex>
#include <string>
#include <string_view>

#include "collect/nvidia/protocol.h"

namespace ridge::collect::nvidia {

template <class Record>
void append_record(std::string& bytes, const Record& record, std::string_view tail = {}) {
  const protocol::Header header{Record::kKind, static_cast<uint32_t>(sizeof(record) + tail.size())};
  bytes.append(reinterpret_cast<const char*>(&header), sizeof(header));
  bytes.append(reinterpret_cast<const char*>(&record), sizeof(record));
  bytes.append(tail);
}

/// This process's file of records. It is unbuffered, so that a crash loses nothing that was
/// written and a fork repeats nothing. Safe to use from any thread.
class RecordFile {
 public:
  explicit RecordFile(const std::string& folder);
  ~RecordFile();
  RecordFile(const RecordFile&) = delete;
  RecordFile& operator=(const RecordFile&) = delete;

  /// Writes nothing more after a failure, so the missing End tells Ridge about a full disk.
  void write_bytes(std::string_view bytes);

  template <class Record>
  void write(const Record& record, std::string_view tail = {}) {
    std::string bytes;
    append_record(bytes, record, tail);
    write_bytes(bytes);
  }

  /// False in a forked child, which inherits this object but cannot use CUDA.
  bool belongs_to_this_process() const;

  /// Runs `action` and records what it throws. Every entry from the vendor's C code goes through
  /// here. Returns whether the action completed.
  template <class Action>
  bool guard(Action&& action) noexcept {
    try {
      action();
      return true;
    } catch (const std::exception& error) {
      report(error);
      return false;
    }
  }

 private:
  void report(const std::exception& error) noexcept;

  const pid_t owner_;
  int descriptor_;
  std::mutex mutex_;
  std::atomic<bool> broken_ = false;
};

}  // namespace ridge::collect::nvidia
