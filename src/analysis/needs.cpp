#include "analysis/needs.h"

#include "analysis/layout.h"
#include "analysis/result_checks.h"
#include "analysis/roofline.h"
#include "analysis/verdict/judge.h"
#include "base/error.h"

namespace ridge {
namespace {

std::vector<Expression> formulas_of(const Quantities& quantities) {
  std::vector<Expression> formulas;
  for (const Quantity& quantity : quantities.all()) formulas.push_back(quantity.expression);
  return formulas;
}

}  // namespace

std::vector<Expression> verdict_formulas(const Catalog& catalog, const Chip& chip) {
  const CheckedDevice device = check_device({.arch = chip.arch()}, catalog, {});
  Quantities quantities(chip);
  const ResultChecks checks(chip, quantities);
  const Judge judge(device, quantities);
  return formulas_of(quantities);
}

std::vector<Expression> block_formulas(const Chip& chip, const std::vector<std::string>& blocks) {
  const Query query{.blocks = blocks, .every_block = blocks.empty(), .every_channel = true};
  const Selection selection = select_metrics(chip, query);
  if (selection.every_counter || !selection.counters.empty()) {
    throw UsageError("profile -b takes blocks and metrics, not counters");
  }
  Quantities quantities(chip);
  lay_out(selection, {.channels = 1}, query.normalization, quantities);
  if (selection.has_block(BlockRole::kRoofline)) RooflineAnalysis(chip, query, quantities);
  return formulas_of(quantities);
}

}  // namespace ridge
