#include "store/listing.h"

#include "output/text/grid.h"
#include "report/json_writer.h"

namespace ridge {

std::string imports_text(const std::vector<StoredImport>& imports, const Terminal& terminal) {
  using Align = Grid::Align;
  Page page(terminal);
  Grid grid({{"Id", Align::kRight},
             {"Team"},
             {"Workload"},
             {"Imported"},
             {.heading = "By", .optional = true},
             {.heading = "GPU", .optional = true},
             {.heading = "Kernels", .align = Align::kRight, .optional = true},
             {.heading = "Dispatches", .align = Align::kRight, .optional = true}});
  for (const StoredImport& stored : imports) {
    const StoredImport::Details details = stored.details.value_or(StoredImport::Details());
    const auto number = [&](int64_t value) { return stored.details ? std::to_string(value) : ""; };
    grid.add(number(details.id)).add(details.team).add(stored.workload);
    grid.add(details.imported_at).add(details.imported_by).add(details.gpu);
    grid.add(number(details.kernels)).add(number(details.dispatches));
  }
  grid.draw(page, 0);
  return imports.empty() ? "No imports.\n" : page.text();
}

std::string imports_json(const std::vector<StoredImport>& imports) {
  return to_json(ImportList{imports}) + '\n';
}

}  // namespace ridge
