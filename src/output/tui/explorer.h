#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "output/text/options.h"
#include "output/tui/pane.h"
#include "output/tui/report_cache.h"
#include "output/tui/screen.h"
#include "output/tui/views.h"

namespace ridge::output {

/// The explorer holds the terminal UI's state, changes it for each key, and says what to show.
class Explorer {
 public:
  Explorer(ReportCache& reports, TextOptions options);

  void resize(size_t width, size_t height);
  /// Returns false if the key quits.
  bool press(Key key);
  /// Starts the slow analyses that the next key may need.
  void think_ahead();

  /// Gives all rows but the last.
  Lines rows();
  Line status();
  bool is_typing() const { return typing_; }

 private:
  Scene scene() const;
  /// Gives the current view's, drawn again if anything has changed.
  Pane& pane();
  std::string& search() { return searches_[view_]; }
  /// Gives the search, the baseline and the place, for the status line.
  std::string facts();

  void type(Key key);
  bool move(Key key);
  void command(Key key);

  void open(size_t view);
  void open_next_tab(int direction);
  void open_chosen();
  void go_back();
  void find(int direction);
  void step_entry(int direction);
  void next_workload();
  void next_baseline();
  void leave_empty_view();

  ReportCache& reports_;
  TextOptions options_;
  size_t width_ = 0;
  size_t pane_height_ = 0;

  Focus focus_;
  size_t view_ = kKernelsView;
  /// This is the current view, or the one that it opened over.
  size_t tab_ = kKernelsView;
  std::string metric_;
  std::array<Pane, kViewCount> panes_;
  std::array<std::string, kViewCount> searches_;
  bool typing_ = false;
  bool stale_ = true;
  /// This stands in the status line until the next key.
  std::string message_;
};

}  // namespace ridge::output
