#pragma once

#include <cstddef>
#include <optional>

#include "base/process/interrupt.h"
#include "output/tui/line.h"

namespace ridge::output {

/// The screen reads keys, each of which is a byte that was typed or one of these.
enum Key : int {
  kTab = '\t',
  kEnter = '\n',
  kEscape = '\x1b',
  kBackspace = '\x7f',
  kLastByte = 0xff,
  kUp,
  kDown,
  kLeft,
  kRight,
  kPageUp,
  kPageDown,
  kHome,
  kEnd,
  kBackTab,
  /// The screen has another size, or the key has no meaning here.
  kOtherKey,
};

/// A screen takes the whole terminal, and puts it back when it ends. There can be only one.
class Screen {
 public:
  /// Throws a UsageError unless standard input and output are a terminal that will do.
  static void check();

  explicit Screen(bool color);
  ~Screen();
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  size_t width() const;
  size_t height() const;

  /// `status` takes the last row, and with `caret` the terminal's cursor stands at its end. An
  /// arrow marks each end at which a line is cut off.
  void show(const Lines& lines, const Line& status, bool caret) const;

  /// Throws an Error on Ctrl-C or SIGTERM, and when the terminal goes away.
  Key wait_for_key() const;
  std::optional<Key> key_typed_ahead() const;

 private:
  void put(size_t row, const Line& line) const;

  // This is made first, so that ncurses leaves those signals alone.
  DeferredInterrupts interrupts_;
  bool color_;
};

}  // namespace ridge::output
