#include "store/mongo/documents.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <set>

#include "base/csv_text.h"
#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"
#include "import/rocprof_compute/sysinfo.h"

namespace ridge::store {
namespace {

constexpr std::string_view kIndexField = "index";
/// What every accumulator is called, in the collection named after its level.
constexpr std::string_view kLevelSumField = "SQ_ACCUM_PREV_HIRES";

MongoField number_field(std::string_view name, double value) {
  if (!std::isfinite(value)) return {name};
  const bool is_whole = std::abs(value) < 0x1p63 && value == std::trunc(value);
  return is_whole ? MongoField{name, static_cast<int64_t>(value)} : MongoField{name, value};
}

MongoField known_field(std::string_view name, int64_t value) {
  return value == kUnknown ? MongoField{name} : MongoField{name, value};
}

using TextRow = std::vector<std::pair<std::string, std::string>>;

/// As pandas reads it: what looks like a number is one.
DocumentSource source_of_row(std::string_view file, size_t index, TextRow row) {
  for (auto& [name, text] : row) {
    name = printable(name);
    text = printable(text);
  }
  const auto fill = [index, row = std::move(row)](size_t, MongoDocument& document) {
    document.push_back({kIndexField, static_cast<int64_t>(index)});
    for (const auto& [name, text] : row) {
      const std::optional<double> number = to_double(text);
      document.push_back(number ? number_field(name, *number) : MongoField{name, text});
    }
  };
  return {fs::path(file).stem(), 1, fill};
}

std::string exact_text(double value) {
  std::string text;
  append_exact(text, value);
  return text;
}

DocumentSource system_source(const ImportRequest& request) {
  const Device& device = request.workload().ranks.front().device;
  TextRow row = device.details;
  row.emplace_back("gpu_model", device.model);
  row.emplace_back("gpu_arch", device.arch);
  for (const auto& [fact, value] : device.facts) {
    row.emplace_back(import::column_of_fact(fact), exact_text(value));
  }
  // The dashboard divides by this, which most releases do not record.
  if (device.detail("hbm_bw").empty()) {
    const Roofs roofs = request.session.overview(request.index, {{.top = 1}}).roofs;
    if (!roofs.levels.empty() && roofs.levels.front().data_sheet > 0) {
      row.emplace_back("hbm_bw", exact_text(roofs.levels.front().data_sheet));
    }
  }
  return source_of_row(import::kSysinfoFile, 0, std::move(row));
}

DocumentSource roofs_source(const MeasuredRoofs& roofs, size_t index) {
  TextRow row = {{"device", std::to_string(roofs.device)}};
  for (const auto& [name, rate] : roofs.rates) row.emplace_back(name, exact_text(rate));
  return source_of_row(import::kRoofsFile, index, std::move(row));
}

/// One rank's dispatches, as rows of tables.
class DispatchRows {
 public:
  /// A counter as it is named in a table.
  struct Field {
    std::string name;
    size_t pass;
    const Column* values;
  };

  /// `first` is the row of its first dispatch. With `renumbers`, rows serve as ids.
  DispatchRows(const Recording& recording, size_t first, bool renumbers)
      : recording_(recording), first_(first), renumbers_(renumbers) {
    for (const std::string& name : recording.shapes.kernels()) kernels_.push_back(printable(name));
    for (const Pass& pass : recording.passes) {
      std::vector<uint32_t>& rows = pass_rows_.emplace_back(recording.dispatches.size(), kNoRow);
      for (uint32_t row = 0; row < pass.dispatches.size(); ++row) rows[pass.dispatches[row]] = row;
    }
  }

  /// Fields of one name must be adjacent. The first that has a value gives it.
  void fill(size_t row, const std::vector<Field>& counters, MongoDocument& document) const {
    fill_identity(row, document);
    for (const auto& [name, pass, values] : counters) {
      const uint32_t own_row = pass_rows_[pass][row];
      const MongoField field = number_field(name, own_row == kNoRow ? kAbsent : (*values)[own_row]);
      if (document.back().name != name) {
        document.push_back(field);
      } else if (std::holds_alternative<std::monostate>(document.back().value)) {
        document.back() = field;
      }
    }
  }

 private:
  void fill_identity(size_t row, MongoDocument& document) const {
    const Dispatch& dispatch = recording_.dispatches[row];
    const Shape& shape = recording_.shapes[dispatch.shape];
    const auto index = static_cast<int64_t>(first_ + row);
    document.push_back({kIndexField, index});
    document.push_back({"Dispatch_ID", renumbers_ ? index : dispatch.id});
    document.push_back({"Kernel_Name", kernels_[shape.kernel]});
    document.push_back({"GPU_ID", shape.gpu});
    for (const LaunchProperty& property : kLaunchProperties) {
      document.push_back(known_field(property.column, shape.launch.*property.member));
    }
    const bool is_timed = dispatch.start != kUnknown && !std::isnan(dispatch.duration);
    document.push_back(known_field("Start_Timestamp", is_timed ? dispatch.start : kUnknown));
    document.push_back(known_field(
        "End_Timestamp", is_timed ? dispatch.start + std::llround(dispatch.duration) : kUnknown));
  }

  const Recording& recording_;
  size_t first_;
  bool renumbers_;
  std::vector<std::string> kernels_;
  /// For each pass, each dispatch's row in it.
  std::vector<std::vector<uint32_t>> pass_rows_;
};

/// The counters of each collection. A level's has those that were collected with it.
std::map<std::string, std::vector<DispatchRows::Field>> counters_by_collection(
    const Recording& recording) {
  std::map<std::string, std::vector<DispatchRows::Field>> collections = {{"timestamps", {}}};
  for (size_t pass = 0; pass < recording.passes.size(); ++pass) {
    std::vector<DispatchRows::Field> plain;
    std::vector<std::string> tables = {"pmc_perf"};
    for (const Counter& counter : recording.passes[pass].counters) {
      std::string name = printable(counter.name);
      if (!name.ends_with(kAccumulatorSuffix)) {
        plain.push_back({std::move(name), pass, &counter.values});
        continue;
      }
      tables.push_back(name.substr(0, name.size() - kAccumulatorSuffix.size()));
      collections[tables.back()].push_back({std::string(kLevelSumField), pass, &counter.values});
    }
    for (const std::string& table : tables) move_to_end(collections[table], plain);
  }
  for (auto& [name, fields] : collections) {
    std::ranges::stable_sort(fields, {}, &DispatchRows::Field::name);
  }
  return collections;
}

/// The dashboard joins collections by id, so ranks and processes must not share any.
bool repeats_dispatch_ids(const std::vector<Recording>& ranks) {
  std::set<int64_t> ids;
  const auto repeats = [&](const Dispatch& dispatch) { return !ids.insert(dispatch.id).second; };
  return std::ranges::any_of(
      ranks, [&](const Recording& rank) { return std::ranges::any_of(rank.dispatches, repeats); });
}

void add_cell(CsvText& csv, const MongoField& field) {
  if (const auto* whole = std::get_if<int64_t>(&field.value)) {
    csv.integer(*whole);
  } else if (const auto* text = std::get_if<std::string_view>(&field.value)) {
    csv.cell(*text);
  } else {
    const auto* number = std::get_if<double>(&field.value);
    csv.number(number != nullptr && std::isfinite(*number) ? *number : kAbsent);
  }
}

}  // namespace

std::vector<DocumentSource> document_sources(const ImportRequest& request) {
  const std::vector<Recording>& ranks = request.workload().ranks;
  std::vector<DocumentSource> sources = {system_source(request)};
  const std::vector<MeasuredRoofs>& roofs = ranks.front().device.roofs;
  for (size_t i = 0; i < roofs.size(); ++i) sources.push_back(roofs_source(roofs[i], i));

  const bool renumbers = repeats_dispatch_ids(ranks);
  size_t first = 0;
  for (const Recording& rank : ranks) {
    const auto rows = std::make_shared<const DispatchRows>(rank, first, renumbers);
    for (auto& [collection, counters] : counters_by_collection(rank)) {
      const auto fill = [rows, fields = std::move(counters)](size_t row, MongoDocument& document) {
        rows->fill(row, fields, document);
      };
      sources.push_back({collection, rank.dispatches.size(), fill});
    }
    first += rank.dispatches.size();
  }
  return sources;
}

std::string collection_text(MongoConnection& connection, const MongoCollection& collection) {
  // Documents need not have the same fields, so the header takes a scan of its own.
  StringMap<size_t> columns;
  CsvText header;
  connection.scan(collection, [&](const MongoDocument& document) {
    for (const MongoField& field : document) {
      if (field.name == kIndexField || columns.contains(field.name)) continue;
      columns.emplace(field.name, columns.size());
      header.cell(field.name);
    }
  });
  std::string text = header.text() + '\n';
  connection.scan(collection, [&](const MongoDocument& document) {
    MongoDocument cells(columns.size());
    for (const MongoField& field : document) {
      if (const auto found = columns.find(field.name); found != columns.end()) {
        cells[found->second] = field;
      }
    }
    CsvText row;
    for (const MongoField& cell : cells) add_cell(row, cell);
    row.end_row();
    text += row.text();
  });
  return text;
}

}  // namespace ridge::store
