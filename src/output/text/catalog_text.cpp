#include "output/text/catalog_text.h"

#include <fmt/core.h>

#include "base/text.h"
#include "output/text/grid.h"
#include "output/text/metric_table.h"

namespace ridge {
namespace {

using Align = Grid::Align;

void draw_definition(Page& page, const Explanation::Definition& definition) {
  page.section("On " + join(definition.architectures, ", "));
  for (const auto& [name, formula] : definition.formulas) {
    page.paragraph(fmt::format("  {} = ", name), formula);
  }
  if (!definition.counters.empty()) page.paragraph("  Counters: ", join(definition.counters, " "));
  if (!definition.ids.empty()) page.paragraph("  Shown as: ", join(definition.ids, "; "));
}

void draw_evaluation(Page& page, const Explanation& explanation,
                     const Explanation::Evaluation& evaluation, const TextOptions& options) {
  page.end_line();
  page.add(evaluation.kernel, Style::kBold).add(": ");
  page.add(value_text(evaluation.measurement, explanation.quantity.dimension, options.numbers),
           value_style(evaluation.measurement));
  if (evaluation.measurement.has_value() || evaluation.measurement.is_range()) {
    page.pad(1).add(unit_text(explanation.quantity, options.numbers));
  }
  page.line(fmt::format(", over {}", count_of(evaluation.dispatches, "dispatch")));
  if (!evaluation.lacks.empty()) {
    page.paragraph("  The workload lacks ", join(evaluation.lacks, ", "));
  }
  if (evaluation.inputs.empty()) return;

  Grid grid({{"Input"}, {"Mean per dispatch", Align::kRight}, {"From", Align::kElastic}});
  for (const InputValue& input : evaluation.inputs) {
    grid.add(input.name).add(options.numbers.text(input.value)).add(input.source);
  }
  grid.draw(page);
}

}  // namespace

std::string metrics_text(const Chip& chip, const Terminal& terminal) {
  Page page(terminal);
  for (const Block& block : chip.blocks()) {
    page.line(fmt::format("{} {}", block.definition->id, block.title), Style::kHeading);
    for (const Table& table : block.tables) {
      page.pad(2).line(table.id + ' ' + table.title, Style::kBold);
      Grid grid({{""}, {"", Align::kElastic}, {""}, {""}});
      for (const Row& row : table.rows) {
        grid.add(table.definition->per_channel ? row.id + ".N" : row.id).add(row.name);
        grid.add(row.metric->key());
        grid.add(row.metric->supported ? row.metric->unit : "unsupported", Style::kDim);
      }
      grid.draw(page, 4);
    }
  }
  return page.text();
}

std::string blocks_text(const Chip& chip, const Terminal& terminal) {
  Grid grid({{"Id", Align::kRight}, {"Alias"}, {"Title", Align::kElastic}, {"Units"}});
  for (const Block& block : chip.blocks()) {
    const PanelDefinition& panel = *block.definition;
    grid.add(std::to_string(panel.id))
        .add(panel.alias)
        .add(block.title)
        .add(join(panel.units, " "));
  }
  Page page(terminal);
  grid.draw(page, 0);
  return page.text();
}

std::string explanation_text(const Explanation& explanation, const TextOptions& options) {
  const QuantityInfo& quantity = explanation.quantity;
  Page page(options.terminal);
  page.add(quantity.key, Style::kHeading)
      .line(fmt::format("   {} ({})", quantity.name, quantity.unit));
  if (!quantity.about.empty()) page.paragraph("", quantity.about);
  if (!quantity.caveat.empty()) page.paragraph("Caveat: ", quantity.caveat, Style::kWarning);
  for (const auto& definition : explanation.definitions) draw_definition(page, definition);
  for (const auto& evaluation : explanation.evaluations) {
    draw_evaluation(page, explanation, evaluation, options);
  }
  return page.text();
}

}  // namespace ridge
