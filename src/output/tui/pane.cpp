#include "output/tui/pane.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/text.h"
#include "output/text/page.h"

namespace ridge::output {
namespace {

/// Lines kept in sight above the cursor, which are a table's title and headings at its first row.
constexpr size_t kContext = 2;
constexpr std::ptrdiff_t kShiftColumns = 16;

size_t less_or_zero(size_t a, size_t b) { return a - std::min(a, b); }

size_t moved(size_t from, std::ptrdiff_t by) {
  return static_cast<size_t>(std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(from) + by, 0));
}

Line dim_line(std::string_view text) {
  return lines_of(Page({.color = true}).add(text, Tone::kMuted).text()).front();
}

}  // namespace

void Pane::show(Document document, size_t width, size_t height) {
  document_ = std::move(document);
  width_ = width;
  height_ = height;
  settle();
}

size_t Pane::room() const {
  return std::max<size_t>(less_or_zero(height_, document_.head.size()), 1);
}

size_t Pane::body_height() const {
  return std::min(document_.body.size(), room() - std::min(document_.detail_height, room() / 2));
}

const Item* Pane::chosen() const {
  const std::vector<Item>& items = document_.items;
  if (items.empty()) return nullptr;
  const auto found = std::ranges::lower_bound(items, chosen_id_, {}, &Item::id);
  return found != items.end() && found->id == chosen_id_ ? &*found : &items.front();
}

/// Brings the cursor into sight, and leaves no room unused.
void Pane::settle() {
  const size_t last_top = document_.body.size() - body_height();
  if (const Item* item = chosen()) {
    if (item == &document_.items.back()) top_ = last_top;
    top_ = item == document_.items.data() ? 0 : std::min(top_, less_or_zero(item->line, kContext));
    top_ = std::max(top_, less_or_zero(item->line + 1, body_height()));
  }
  top_ = std::min(top_, last_top);

  size_t widest = 0;
  for (size_t i = 0; left_ > 0 && i < document_.body.size(); ++i) {
    widest = std::max(widest, display_width(document_.body[i].text));
  }
  left_ = std::min(left_, less_or_zero(widest, width_));
}

void Pane::choose_near(std::ptrdiff_t line, bool downwards) {
  const std::vector<Item>& items = document_.items;
  auto found = std::ranges::lower_bound(items, moved(0, line), {}, &Item::line);
  const bool is_past = found == items.end() || (!downwards && std::cmp_greater(found->line, line));
  if (is_past && found != items.begin()) --found;
  chosen_id_ = found->id;
}

void Pane::move(std::ptrdiff_t lines) {
  if (const Item* item = chosen()) {
    choose_near(static_cast<std::ptrdiff_t>(item->line) + lines, lines > 0);
  } else {
    top_ = moved(top_, lines);
  }
  settle();
}

void Pane::turn_page(int direction) {
  const auto lines =
      direction * static_cast<std::ptrdiff_t>(std::max<size_t>(body_height(), 2) - 1);
  if (chosen() != nullptr) top_ = moved(top_, lines);
  move(lines);
}

void Pane::go_to_end(int direction) { move(direction * std::ssize(document_.body)); }

void Pane::go_to_line(size_t line) {
  top_ = line;
  if (chosen() != nullptr) choose_near(static_cast<std::ptrdiff_t>(line), true);
  settle();
}

void Pane::go_to_section(int direction) {
  const Lines& body = document_.body;
  const Item* item = chosen();
  // A section whose first row is chosen counts as reached.
  size_t line = item == nullptr ? top_ : less_or_zero(item->line, direction < 0 ? kContext : 0);
  do {
    line = moved(line, direction);
  } while (line > 0 && line < body.size() && !body[line - 1].text.empty());
  go_to_line(line);
}

void Pane::shift(int direction) {
  left_ = moved(left_, direction * kShiftColumns);
  settle();
}

bool Pane::find(std::string_view search, int direction) {
  const Item* item = chosen();
  const auto here = static_cast<std::ptrdiff_t>(item == nullptr ? top_ : item->line);
  for (std::ptrdiff_t line = direction == 0 ? 0 : here + direction;
       line >= 0 && line < std::ssize(document_.body); line += direction < 0 ? -1 : 1) {
    if (!matches(document_.body[static_cast<size_t>(line)].text, search)) continue;
    if (item == nullptr) {
      go_to_line(static_cast<size_t>(line));
    } else {
      move(line - here);
    }
    return true;
  }
  return false;
}

Lines Pane::detail(size_t height) const {
  const Item* item = chosen();
  if (item == nullptr || !item->detail || height < 3) return {};
  Lines lines = item->detail();
  lines.insert(lines.begin(), dim_line(replace_all(std::string(width_, '-'), "-", "─")));
  if (lines.size() > height) {
    lines.resize(height);
    lines.back() = dim_line("  … Enter shows all");
  }
  return lines;
}

Lines Pane::visible(std::string_view search) const {
  Lines lines = document_.head;
  const Item* item = chosen();
  for (size_t i = top_; i < top_ + body_height(); ++i) {
    Line& line = lines.emplace_back(document_.body[i]);
    if (item != nullptr && i == item->line) line.select(left_ + width_);
    line.highlight(search);
  }
  for (Line& line : lines) line.shift = left_;
  std::ranges::move(detail(room() - body_height()), std::back_inserter(lines));
  return lines;
}

std::string Pane::place() const {
  if (const Item* item = chosen()) {
    return fmt::format("{} of {}", item - document_.items.data() + 1, document_.items.size());
  }
  const size_t lines = document_.body.size();
  return body_height() == lines ? "" : fmt::format("{}%", 100 * (top_ + body_height()) / lines);
}

}  // namespace ridge::output
