#include "model/inline_stack.h"

#include <fmt/core.h>

#include <ranges>
#include <span>

#include "base/ranges.h"
#include "base/text.h"

namespace ridge::inline model {
namespace {

constexpr std::string_view kCallerMark = " -> ";

SourceLine parse_frame(std::string_view text) {
  const size_t colon = text.rfind(':');
  const std::optional<int64_t> line =
      colon == std::string_view::npos ? std::nullopt : to_integer(text.substr(colon + 1));
  return {std::string(line ? text.substr(0, colon) : text), line};
}

}  // namespace

std::string SourceLine::text() const { return line ? fmt::format("{}:{}", file, *line) : file; }

std::string_view SourceLine::file_name() const {
  return std::string_view(file).substr(file.rfind('/') + 1);
}

InlineStack InlineStack::parse(std::string_view recorded) {
  InlineStack stack;
  for (const auto frame : std::views::split(recorded, kCallerMark)) {
    stack.frames.push_back(parse_frame({frame.begin(), frame.end()}));
  }
  return stack;
}

std::vector<std::string> InlineStack::callers() const {
  return mapped(std::span(frames).subspan(frames.empty() ? 0 : 1), &SourceLine::text);
}

std::string InlineStack::text() const {
  return join(mapped(frames, &SourceLine::text), kCallerMark);
}

}  // namespace ridge::inline model
