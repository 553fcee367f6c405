#include "output/tui/screen.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstdlib>
#include <cwchar>
#include <utility>

#include "base/error.h"
#include "base/text.h"

// Its macros have names such as erase and move.
#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <termcap.h>

namespace ridge::output {
namespace {

/// How long a wait for a key goes without looking for an interrupt.
constexpr int kPollMilliseconds = 100;
/// How long after Escape the rest of an arrow key may come, as over a slow link.
constexpr int kEscapeMilliseconds = 100;
constexpr int kRepaintKey = 'L' - '@';

constexpr auto kKeys = std::to_array<std::pair<int, Key>>({
    {KEY_UP, kUp},
    {KEY_DOWN, kDown},
    {KEY_LEFT, kLeft},
    {KEY_RIGHT, kRight},
    {KEY_PPAGE, kPageUp},
    {KEY_NPAGE, kPageDown},
    {KEY_HOME, kHome},
    {KEY_END, kEnd},
    {KEY_BTAB, kBackTab},
    {KEY_ENTER, kEnter},
    {KEY_BACKSPACE, kBackspace},
    {'\b', kBackspace},
});

std::optional<Key> read_key(int milliseconds) {
  stop_if_interrupted();
  wtimeout(stdscr, milliseconds);
  const int code = wgetch(stdscr);
  if (code == ERR) return std::nullopt;
  if (code == kRepaintKey) clearok(curscr, true);
  const auto* named = std::ranges::find(kKeys, code, &std::pair<int, Key>::first);
  if (named != kKeys.end()) return named->second;
  return code <= kLastByte ? static_cast<Key>(code) : kOtherKey;
}

struct Character {
  wchar_t code = L'\ufffd';
  size_t bytes = 1;
  int columns = 1;
};

Character first_character(std::string_view text) {
  Character character;
  std::mbstate_t state{};
  wchar_t code = 0;
  const size_t bytes = std::mbrtowc(&code, text.data(), text.size(), &state);
  if (bytes == 0 || bytes > text.size()) return character;
  character.bytes = bytes;
  return wcwidth(code) < 0 ? character : Character{code, bytes, wcwidth(code)};
}

attr_t attributes_of(const Look& look) {
  return (look.bold ? A_BOLD : A_NORMAL) | (look.dim ? A_DIM : A_NORMAL) |
         (look.reversed ? A_REVERSE : A_NORMAL);
}

void mark_cut(int row, int column, const wchar_t* arrow) {
  wattr_set(stdscr, A_REVERSE, 0, nullptr);
  mvwaddwstr(stdscr, row, column, arrow);
}

}  // namespace

void Screen::check() {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0) {
    throw UsageError("--tui needs a terminal; leave it out for plain text, or use ssh -t");
  }
  const std::string type(environment("TERM"));
  if (type.empty() || tgetent(nullptr, type.c_str()) != 1 || tgetstr("cm", nullptr) == nullptr) {
    throw UsageError("--tui cannot draw on a terminal of type '{}'; try TERM=xterm-256color", type);
  }
}

Screen::Screen(bool color) : color_(color) {
  // All of Ridge's text is UTF-8, and SSH often brings a locale that the host does not have.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  // These would fix the size, and use_env(false) makes ncurses ignore a resize too.
  unsetenv("COLUMNS");
  unsetenv("LINES");
  initscr();
  cbreak();
  noecho();
  keypad(stdscr, true);
  set_escdelay(kEscapeMilliseconds);
  color_ = color_ && start_color() == OK && use_default_colors() == OK;
  for (short ink = COLOR_RED; color_ && ink <= COLOR_WHITE; ++ink) init_pair(ink, ink, -1);
}

Screen::~Screen() { endwin(); }

size_t Screen::width() const { return static_cast<size_t>(COLS); }

size_t Screen::height() const { return static_cast<size_t>(LINES); }

void Screen::put(size_t row, const Line& line) const {
  const auto y = static_cast<int>(row);
  int x = -static_cast<int>(line.shift);
  wmove(stdscr, y, 0);
  wclrtoeol(stdscr);
  for (size_t at = 0; at < line.text.size();) {
    const Character character = first_character(std::string_view(line.text).substr(at));
    if (x + character.columns > COLS) {
      mark_cut(y, COLS - 1, L"›");
      break;
    }
    const Look& look = line.looks[at];
    wattr_set(stdscr, attributes_of(look), static_cast<short>(color_ ? look.color : 0), nullptr);
    if (x >= 0 && x < COLS) mvwaddnwstr(stdscr, y, x, &character.code, 1);
    x += character.columns;
    at += character.bytes;
  }
  if (line.shift > 0 && !line.text.empty()) mark_cut(y, 0, L"‹");
}

void Screen::show(const Lines& lines, const Line& status, bool caret) const {
  werase(stdscr);
  for (size_t row = 0; row < std::min(lines.size(), height()); ++row) put(row, lines[row]);
  put(height() - 1, status);
  curs_set(caret ? 1 : 0);
  wrefresh(stdscr);
}

Key Screen::wait_for_key() const {
  while (true) {
    if (const auto key = read_key(kPollMilliseconds)) return *key;
    if (isatty(STDIN_FILENO) == 0) throw Error(Status::kInterrupted, "the terminal was closed");
  }
}

std::optional<Key> Screen::key_typed_ahead() const { return read_key(0); }

}  // namespace ridge::output
