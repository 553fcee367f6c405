#pragma once

#include <cstddef>
#include <string_view>

#include "output/text/layout.h"
#include "output/text/options.h"
#include "output/tui/line.h"
#include "output/tui/report_cache.h"

namespace ridge::output {

/// A scene holds all that a view of the terminal UI is drawn from.
struct Scene {
  ReportCache& reports;
  Focus focus;
  /// These have the screen's width, and colour, which the screen may leave out.
  TextOptions options;
  size_t height = 0;
  std::string_view search;
  /// This is the key of the metric that was last opened.
  std::string_view metric;

  const WorkloadReport& listing() const { return reports.listing(focus.workload); }
  const KernelReport& entry() const { return reports.entry(focus); }
  Lines lines(const view::Document& document) const {
    return lines_of(to_text(document, options.terminal));
  }
};

}  // namespace ridge::output
