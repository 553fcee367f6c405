#include "cli/flags/output_format.h"

#include <algorithm>

#include "base/text.h"

namespace ridge::cli {

const NamedFormat& format_of_file(const fs::path& file) {
  const std::string extension = to_lower(file.extension().native());
  const auto* found = std::ranges::find(kOutputFormats, extension, &NamedFormat::extension);
  return extension.empty() || found == kOutputFormats.end() ? kOutputFormats.front() : *found;
}

}  // namespace ridge::cli
