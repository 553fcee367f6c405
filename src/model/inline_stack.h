#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ridge::inline model {

/// A source line is a place in the user's code. An InlineStack traces an instruction to several.
struct SourceLine {
  std::string file;
  std::optional<int64_t> line;

  /// Returns "FILE:LINE".
  std::string text() const;
  /// Returns "a.h" for "/src/a.h".
  std::string_view file_name() const;

  auto operator<=>(const SourceLine&) const = default;
};

/// A stack says where an instruction comes from: its own line first, and then each call through
/// which it was inlined. It is empty without debug information.
struct InlineStack {
  std::vector<SourceLine> frames;

  /// Reads the text that rocprofv3 and Ridge's workloads store: "/src/a.h:3 -> /src/b.hip:40".
  static InlineStack parse(std::string_view recorded);
  /// Returns the text that parse() reads.
  std::string text() const;
  /// Returns the instruction's own line, or empty text.
  std::string innermost() const { return frames.empty() ? "" : frames.front().text(); }
  std::vector<std::string> callers() const;

  auto operator<=>(const InlineStack&) const = default;
};

}  // namespace ridge::inline model
