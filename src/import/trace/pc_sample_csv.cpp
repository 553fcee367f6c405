#include "import/trace/pc_sample_csv.h"

#include "import/csv/column.h"
#include "import/runs/run_merging.h"
#include "import/trace/pc_sample_counter.h"
#include "import/trace/trace.h"

namespace ridge::import {
namespace {

class SampleColumns {
 public:
  SampleColumns(const CsvReader& reader, const Run& kernels)
      : kernels_(kernels, std::nullopt),
        time_(reader, {"Sample_Timestamp"}),
        dispatch_(CsvColumn::required(reader, "Dispatch_Id")),
        text_(CsvColumn::required(reader, "Instruction")),
        source_(reader, {"Instruction_Comment"}),
        issued_(reader, {"Wave_Issued_Instruction"}),
        reason_(reader, {"Stall_Reason"}) {}

  PcSampleTable read(CsvReader::Block& row) const {
    PcSampleTable table;
    PcSampleCounter counter;
    while (row.next_whole()) {
      const int64_t dispatch = dispatch_.count(row);
      const int64_t issued = issued_.count(row);
      if (dispatch < 0 || (issued_.exists() && issued < 0)) {
        row.faults().add_row(row.rows_passed(),
                             dispatch < 0 ? "has no dispatch id" : "has no issue state");
        continue;
      }
      const std::string text = text_.text(row);
      // Where code could not be decoded, the comment says so and gives an address.
      const std::string source = text.empty() ? "" : source_.text(row);
      counter.add({.kernel = kernels_.kernel(dispatch),
                   .text = text,
                   .source = source,
                   .issued = issued_.exists() ? std::optional(issued != 0) : std::nullopt,
                   .stall_reason = reason_.text(row)});
      table.dispatches.insert(dispatch);
      table.times.include(time_.timestamp(row));
    }
    table.samples = std::move(counter).finish();
    return table;
  }

 private:
  SampledDispatches kernels_;
  CsvColumn time_;
  CsvColumn dispatch_;
  CsvColumn text_;
  CsvColumn source_;
  CsvColumn issued_;
  CsvColumn reason_;
};

}  // namespace

void PcSampleTable::add_to(Run& run) && {
  drop_timeline(run);
  if (samples) add_pc_samples(run, std::move(*samples), dispatches);
  move_to_end(run.notes, std::move(notes));
}

PcSampleTable read_pc_sample_table(const fs::path& path, const Run& kernels, ReadMonitor& monitor) {
  CsvReader reader(path, {"Instruction", "Sample_Timestamp"});
  const SampleColumns columns(reader, kernels);
  PcSampleTable table;
  PcSampleCounter counter;
  table.notes = reader.read([&](CsvReader::Block& block) -> CsvReader::Store {
    return [&, part = columns.read(block)] {
      if (part.samples) counter.add(*part.samples);
      table.dispatches.insert(part.dispatches.begin(), part.dispatches.end());
      table.times.include(part.times);
      monitor.advance({.file_bytes = reader.block_file_bytes()});
    };
  });
  table.samples = std::move(counter).finish();
  return table;
}

}  // namespace ridge::import
