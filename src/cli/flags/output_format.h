#pragma once

#include <array>
#include <string_view>

#include "base/io/file.h"

namespace ridge::cli {

/// `analyze` writes all of these formats, and other commands some.
enum class OutputFormat {
  /// This is text, in colour on a terminal.
  kTerminal,
  kText,
  kMarkdown,
  kJson,
  kCsv,
  kDatabase,
  kHtml,
  kSvg,
  kPerfetto,
  kWorkload,
};

struct NamedFormat {
  std::string_view name;
  OutputFormat format;
  std::string_view extension;
};

inline constexpr auto kOutputFormats = std::to_array<NamedFormat>({
    {"stdout", OutputFormat::kTerminal, ".txt"},
    {"txt", OutputFormat::kText, ".txt"},
    {"markdown", OutputFormat::kMarkdown, ".md"},
    {"json", OutputFormat::kJson, ".json"},
    {"csv", OutputFormat::kCsv, ".csv"},
    {"db", OutputFormat::kDatabase, ".db"},
    {"html", OutputFormat::kHtml, ".html"},
    {"svg", OutputFormat::kSvg, ".svg"},
    {"perfetto", OutputFormat::kPerfetto, ".pftrace"},
    {"workload", OutputFormat::kWorkload, ""},
});

/// Gives the format that a file's extension stands for, and otherwise text.
const NamedFormat& format_of_file(const fs::path& file);

}  // namespace ridge::cli
