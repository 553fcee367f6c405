#include "output/tui/explorer.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "output/tui/documents.h"
#include "view/workload.h"

namespace ridge::output {
namespace {

/// The heading, the tabs and the status line.
constexpr size_t kFrameRows = 3;
/// A narrower screen scrolls sideways.
constexpr size_t kLeastPageWidth = 40;
constexpr size_t kMostNameWidth = 20;
constexpr std::string_view kGap = "  ";
constexpr std::string_view kOneWorkload = "There is one workload; give a second -p";

std::string normalization_text(const Focus& focus) {
  return replace_all(kNormalizations[focus.normalization].name, "_", " ");
}

void drop_last_character(std::string& text) {
  const auto continues = [](char byte) { return (byte & 0xc0) == 0x80; };
  while (!text.empty() && continues(text.back())) text.pop_back();
  if (!text.empty()) text.pop_back();
}

/// What a workload cannot answer is told in the view's place.
Document draw_or_explain(const View& view, const Scene& scene) {
  try {
    return view.draw(scene);
  } catch (const UsageError& error) {
    return {.body = scene.lines({{.elements = {view::NoteList{{error.what()}}}}})};
  }
}

}  // namespace

Explorer::Explorer(ReportCache& reports, TextOptions options)
    : reports_(reports), options_(std::move(options)), focus_(reports.first_focus()) {
  options_.terminal.color = true;
}

void Explorer::resize(size_t width, size_t height) {
  const size_t pane_height = height - std::min(height, kFrameRows);
  if (width == width_ && pane_height == pane_height_) return;
  width_ = width;
  pane_height_ = pane_height;
  options_.terminal.width = std::max(width, kLeastPageWidth);
  stale_ = true;
}

Scene Explorer::scene() const {
  return {reports_, focus_, options_, pane_height_, searches_[view_], metric_};
}

Pane& Explorer::pane() {
  Pane& pane = panes_[view_];
  if (std::exchange(stale_, false)) {
    if (view_ == kKernelsView) pane.choose(focus_.entry);
    pane.show(draw_or_explain(kViews[view_], scene()), width_, pane_height_);
  }
  return pane;
}

bool Explorer::press(Key key) {
  message_.clear();
  if (typing_) {
    type(key);
  } else if (key == 'q') {
    return false;
  } else if (!move(key)) {
    command(key);
  }
  if (view_ == kKernelsView && pane().chosen() != nullptr) focus_.entry = pane().chosen()->id;
  return true;
}

void Explorer::type(Key key) {
  if (key == kEnter) {
    typing_ = false;
    return;
  }
  if (key == kEscape) {
    typing_ = false;
    search().clear();
  } else if (key == kBackspace) {
    drop_last_character(search());
  } else if (key >= ' ' && key <= kLastByte) {
    search() += static_cast<char>(key);
  } else {
    move(key);
    return;
  }
  stale_ = true;
  if (!search().empty() && pane().chosen() == nullptr) find(0);
}

/// False if it is not a key that moves within the view.
bool Explorer::move(Key key) {
  const auto is = [key](auto... keys) { return ((key == static_cast<int>(keys)) || ...); };
  if (is(kUp, 'k', kDown, 'j')) {
    pane().move(is(kUp, 'k') ? -1 : 1);
  } else if (is(kPageUp, kPageDown, ' ')) {
    pane().turn_page(is(kPageUp) ? -1 : 1);
  } else if (is(kHome, 'g', kEnd, 'G')) {
    pane().go_to_end(is(kHome, 'g') ? -1 : 1);
  } else if (is(kLeft, 'h', kRight, 'l')) {
    pane().shift(is(kLeft, 'h') ? -1 : 1);
  } else if (is('{', '}')) {
    pane().go_to_section(is('{') ? -1 : 1);
  } else if (is('n', 'N') && !search().empty()) {
    find(is('N') ? -1 : 1);
  } else {
    return false;
  }
  return true;
}

void Explorer::command(Key key) {
  stale_ = true;
  switch (static_cast<int>(key)) {
    case kTab:
    case kBackTab:
      return open_next_tab(key == kTab ? 1 : -1);
    case kEnter:
      return open_chosen();
    case kEscape:
    case kBackspace:
      return go_back();
    case '[':
    case ']':
      return step_entry(key == ']' ? 1 : -1);
    case '/':
      typing_ = true;
      return search().clear();
    case 'u':
      focus_.normalization = (focus_.normalization + 1) % kNormalizations.size();
      if (kViews[view_].shows_counts) return;
      message_ = "Memory and Tables now show counts " + normalization_text(focus_);
      return;
    case 'w':
      return next_workload();
    case 'b':
      return next_baseline();
    case '?':
      return open(view_ == kHelpView ? tab_ : kHelpView);
    default:
      if (key >= '1' && key <= '9') open(static_cast<size_t>(key - '1'));
  }
}

void Explorer::open(size_t view) {
  message_ = kViews[view].obstacle(scene());
  if (!message_.empty()) return;
  view_ = view;
  if (view < kTabCount) tab_ = view;
}

void Explorer::open_next_tab(int direction) {
  size_t tab = tab_;
  do {
    tab = (tab + (direction > 0 ? 1 : kTabCount - 1)) % kTabCount;
  } while (!kViews[tab].obstacle(scene()).empty());
  open(tab);
}

void Explorer::open_chosen() {
  const Item* item = pane().chosen();
  if (item == nullptr) return;
  stale_ = true;
  if (view_ == kKernelsView) {
    panes_[kVerdictView] = {};
    open(kVerdictView);
  } else if (!item->metric.empty()) {
    metric_ = item->metric;
    panes_[kMetricView] = {};
    open(kMetricView);
  }
}

void Explorer::go_back() {
  if (!search().empty()) return search().clear();
  open(view_ == tab_ ? kKernelsView : tab_);
}

void Explorer::find(int direction) {
  if (!pane().find(search(), direction)) message_ = direction == 0 ? "No match" : "No more matches";
}

/// Among those that the search of the kernels leaves.
void Explorer::step_entry(int direction) {
  const auto count = static_cast<std::ptrdiff_t>(reports_.entry_count(focus_.workload));
  const std::vector<KernelReport>& kernels = reports_.listing(focus_.workload).kernels;
  for (auto i = static_cast<std::ptrdiff_t>(focus_.entry) + direction; i >= 0 && i < count;
       i += direction) {
    if (!is_found(kernels[static_cast<size_t>(i)], searches_[kKernelsView])) continue;
    focus_.entry = static_cast<size_t>(i);
    return;
  }
  message_ = direction > 0 ? "This is the last kernel" : "This is the first kernel";
}

/// Stays with the kernel if the next workload has one of its name.
void Explorer::next_workload() {
  if (reports_.workload_count() == 1) {
    message_ = kOneWorkload;
    return;
  }
  const std::string label = reports_.entry(focus_).label();
  focus_ = focus_.on_next_workload(reports_.workload_count());
  const size_t next = focus_.workload;
  const auto kernels = std::span(reports_.listing(next).kernels).first(reports_.entry_count(next));
  const auto same = std::ranges::find(kernels, label, &KernelReport::label);
  if (same != kernels.end()) focus_.entry = static_cast<size_t>(same - kernels.begin());
  leave_empty_view();
}

void Explorer::next_baseline() {
  if (reports_.workload_count() == 1) message_ = kOneWorkload;
  size_t next = focus_.baseline ? *focus_.baseline + 1 : 0;
  if (next == focus_.workload) ++next;
  focus_.baseline = next < reports_.workload_count() ? std::optional(next) : std::nullopt;
  leave_empty_view();
}

void Explorer::leave_empty_view() {
  const std::string_view obstacle = kViews[tab_].obstacle(scene());
  if (obstacle.empty()) return;
  open(kKernelsView);
  message_ = obstacle;
}

void Explorer::think_ahead() {
  reports_.prepare(focus_);
  reports_.prepare(focus_.on_next_workload(reports_.workload_count()));
}

Lines Explorer::rows() {
  const Scene now = scene();
  Lines lines = now.lines({view::workload_heading(now.listing())});
  lines.push_back(tab_line(now, tab_));
  std::ranges::move(pane().visible(search()), std::back_inserter(lines));
  return lines;
}

std::string Explorer::facts() {
  const auto brief_name = [](std::string_view name) {
    return elide(printable(name), kMostNameWidth);
  };
  std::vector<std::string> facts;
  if (!search().empty()) facts.push_back('/' + brief_name(search()));
  if (focus_.baseline) facts.push_back("vs " + brief_name(reports_.name(*focus_.baseline)));
  if (kViews[view_].shows_counts) facts.push_back(normalization_text(focus_));
  if (std::string place = pane().place(); !place.empty()) facts.push_back(std::move(place));
  return join(facts, kGap);
}

Line Explorer::status() {
  Page page(options_.terminal);
  if (typing_ || !message_.empty()) {
    if (typing_) page.add('/' + search()).add(message_.empty() ? "" : kGap);
    return lines_of(page.add(message_, Tone::kWarning).text()).front();
  }
  const std::string right = facts();
  std::string hints = "? help  q quit  " + std::string(kViews[view_].hints);
  while (!hints.empty() && hints.size() + kGap.size() + display_width(right) > page.width()) {
    const size_t last_gap = hints.rfind(kGap);
    hints.resize(last_gap == std::string::npos ? 0 : last_gap);
  }
  const size_t used = hints.size() + display_width(right);
  page.add(hints, Tone::kMuted).pad(page.width() - std::min(page.width(), used));
  return lines_of(page.add(right, Tone::kStrong).text()).front();
}

}  // namespace ridge::output
