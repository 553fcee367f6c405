#include "cli/schema.h"

#include "output/json/documents.h"
#include "output/web/answers.h"
#include "report/description/json_schema.h"
#include "store/store.h"

namespace ridge::cli {

std::string output_schema() {
  JsonSchema schema;
  schema.add<Report, SourceReport, Comparison, RunTable, ResourceReport, ResourceDifference,
             Validation, DoctorReport, PassPlan, store::ImportList>();
  return schema.text("Ridge's output");
}

std::string page_schema() {
  JsonSchema schema;
  schema.add<output::IndexAnswer, output::KernelsAnswer, output::TablesAnswer,
             output::DispatchesAnswer, output::ExplanationAnswer, output::ChannelsAnswer,
             output::RooflineAnswer, output::RatesAnswer, output::ComparisonAnswer,
             output::SidesAnswer, output::SourceAnswer, view::Lanes, Report>();
  return schema.text("Page data");
}

}  // namespace ridge::cli
