#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ridge::inline model {

/// One frame of an InlineStack.
struct SourceLine {
  std::string file;
  std::optional<int64_t> line;

  /// "FILE:LINE".
  std::string text() const;
  /// "a.h" for "/src/a.h".
  std::string_view file_name() const;

  auto operator<=>(const SourceLine&) const = default;
};

/// Where an instruction comes from: its own line first, and then each call through which it was
/// inlined. Empty without debug information.
struct InlineStack {
  std::vector<SourceLine> frames;

  /// From the text that rocprofv3 and Ridge's workloads store: "/src/a.h:3 -> /src/b.hip:40".
  static InlineStack parse(std::string_view recorded);
  /// The same text again.
  std::string text() const;

  auto operator<=>(const InlineStack&) const = default;
};

}  // namespace ridge::inline model
