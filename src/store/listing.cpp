#include "store/listing.h"

#include "report/description/json_writer.h"

namespace ridge::store {

view::Document imports_document(const std::vector<StoredImport>& imports) {
  using view::Fit;
  using view::Kind;
  if (imports.empty()) return {{.is_flush = true, .elements = {view::Paragraph{"No imports."}}}};
  view::Table table({{"Id", Kind::kNumber},
                     {"Team"},
                     {"Workload"},
                     {"Imported"},
                     {"By", Kind::kText, Fit::kOptional},
                     {"GPU", Kind::kText, Fit::kOptional},
                     {"Kernels", Kind::kNumber, Fit::kOptional},
                     {"Dispatches", Kind::kNumber, Fit::kOptional}});
  for (const StoredImport& stored : imports) {
    const StoredImport::Details details = stored.details.value_or(StoredImport::Details());
    const auto number = [&](int64_t value) { return stored.details ? std::to_string(value) : ""; };
    table.add(number(details.id)).add(details.team).add(stored.workload);
    table.add(details.imported_at).add(details.imported_by).add(details.gpu);
    table.add(number(details.kernels)).add(number(details.dispatches));
  }
  return {{.is_flush = true, .elements = {std::move(table)}}};
}

std::string imports_json(const std::vector<StoredImport>& imports) {
  return to_json(ImportList{imports}) + '\n';
}

}  // namespace ridge::store
