#include "output/text/catalog_text.h"

#include <fmt/core.h>

#include "base/text.h"
#include "output/text/grid.h"

namespace ridge::output {

using view::Kind;

std::string metrics_text(const Chip& chip, const Terminal& terminal) {
  Page page(terminal);
  for (const Block& block : chip.blocks()) {
    page.line(fmt::format("{} {}", block.definition->id, block.title), Tone::kAccent);
    for (const Table& table : block.tables) {
      page.pad(2).line(table.id + ' ' + table.title, Tone::kStrong);
      view::Table grid({{""}, {"", Kind::kPhrase}, {""}, {""}});
      for (const Row& row : table.rows) {
        grid.add(table.definition->per_channel ? row.id + ".N" : row.id).add(row.name);
        grid.add(row.metric->key());
        grid.add(row.metric->supported ? row.metric->unit : "unsupported", Tone::kMuted);
      }
      draw_table(page, grid, 4);
    }
  }
  return page.text();
}

std::string blocks_text(const Chip& chip, const Terminal& terminal) {
  view::Table grid({{"Id", Kind::kNumber}, {"Alias"}, {"Title", Kind::kPhrase}, {"Units"}});
  for (const Block& block : chip.blocks()) {
    const PanelDefinition& panel = *block.definition;
    grid.add(std::to_string(panel.id)).add(panel.alias).add(block.title);
    grid.add(join(panel.units, " "));
  }
  Page page(terminal);
  draw_table(page, grid, 0);
  return page.text();
}

}  // namespace ridge::output
