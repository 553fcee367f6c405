#pragma once

#include <fmt/core.h>

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"
#include "report/report.h"

namespace ridge::analysis {

/// NotedKernels gathers the kernels that have one kind of trouble, to name them in one note.
class NotedKernels {
 public:
  void add(const KernelReport& kernel, const std::string& detail = "") {
    if (!seen_.insert(kernel.short_name).second) return;
    items_.push_back(kernel.short_name + (detail.empty() ? "" : " (" + detail + ')'));
  }

  /// Adds nothing if there are none.
  void note(NoteCode code, std::string_view lead, Notes& notes) const {
    if (items_.empty()) return;
    notes.push_back({std::move(code), fmt::format("{}: {}.", lead, list_some(items_))});
  }

 private:
  std::set<std::string> seen_;
  std::vector<std::string> items_;
};

}  // namespace ridge::analysis
