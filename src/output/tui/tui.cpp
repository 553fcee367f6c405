#include "output/tui/tui.h"

#include <optional>

#include "output/tui/explorer.h"
#include "output/tui/report_cache.h"
#include "output/tui/screen.h"

namespace ridge::output {

void run_tui(const session::Session& session, const Query& start, const TextOptions& options) {
  Screen::check();
  ReportCache reports(session.loaded(), start);
  Explorer explorer(reports, options);

  const Screen screen(options.terminal.color);
  Lines rows;
  reports.on_long_wait = [&] { screen.show(rows, lines_of("Analysing…").front(), false); };
  while (true) {
    explorer.resize(screen.width(), screen.height());
    rows = explorer.rows();
    screen.show(rows, explorer.status(), explorer.is_typing());
    explorer.think_ahead();
    // A key that is held down must not queue up analyses whose results nobody sees.
    for (std::optional key = screen.wait_for_key(); key; key = screen.key_typed_ahead()) {
      if (!explorer.press(*key)) return;
    }
  }
}

}  // namespace ridge::output
