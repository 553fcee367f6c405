#include "cli/flags/nicknames.h"

#include "base/error.h"
#include "base/io/file.h"
#include "base/ranges.h"
#include "base/text.h"

namespace ridge::cli {
namespace {

std::pair<std::string, std::string> parse_nickname(std::string_view text, std::string_view source) {
  const size_t mark = text.find('=');
  const std::string_view name = trim(text.substr(0, mark));
  const std::string_view kernel = mark == std::string_view::npos ? "" : trim(text.substr(mark + 1));
  if (name.empty() || kernel.empty()) {
    throw UsageError("{} takes NAME=KERNEL, not '{}'", source, elide(printable(text), 60));
  }
  if (to_integer(name) || to_integer(kernel)) {
    throw UsageError("{}: a number is a place by time, which changes; write '{}' with names",
                     source, text);
  }
  return {std::string(kernel), std::string(name)};
}

}  // namespace

std::vector<std::pair<std::string, std::string>> read_nicknames(
    const std::vector<std::string>& given) {
  auto nicknames = mapped(given, [](const auto& one) { return parse_nickname(one, "--nickname"); });

  const std::string_view path = environment("RIDGE_NICKNAMES");
  if (path.empty()) return nicknames;
  const std::string source = fmt::format("{} (RIDGE_NICKNAMES)", path);
  const std::string content = replace_all(read_file(path), "\xEF\xBB\xBF", "");
  for (const std::string_view line : split(content, '\n')) {
    const std::string_view text = trim(line);
    if (!text.empty() && !text.starts_with('#')) nicknames.push_back(parse_nickname(text, source));
  }
  return nicknames;
}

std::vector<std::string> without_nicknames(const std::vector<std::string>& selectors) {
  const auto nicknames = read_nicknames({});
  std::vector<std::string> plain;
  for (const std::string& selector : selectors) {
    const size_t before = plain.size();
    for (const auto& [kernel, name] : nicknames) {
      if (name == selector) plain.push_back(kernel);
    }
    if (plain.size() == before) plain.push_back(selector);
  }
  return plain;
}

}  // namespace ridge::cli
