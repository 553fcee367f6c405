#include <algorithm>
#include <utility>

#include "base/text.h"
#include "output/text/comparison_tables.h"
#include "output/text/metric_table.h"
#include "output/tui/documents.h"

namespace ridge {
namespace {

constexpr size_t kLeastDetailHeight = 5;
/// A table starts with an empty line, its title and its headings.
constexpr size_t kLinesAboveRows = 3;

Lines brief_explanation(const QuantityInfo& quantity, const Terminal& terminal) {
  Page page(terminal);
  page.add(quantity.key, Style::kHeading).pad(3).line(quantity.name);
  if (!quantity.about.empty()) page.paragraph("", quantity.about);
  if (!quantity.lacks.empty()) {
    page.paragraph("", "The workload lacks " + list_some(quantity.lacks) + '.', Style::kDim);
  }
  if (!quantity.caveat.empty()) page.paragraph("Caveat: ", quantity.caveat, Style::kWarning);
  return lines_of(page.text());
}

/// Gathers drawn tables into a document, without the rows that the search leaves out.
class Tables {
 public:
  Tables(const Scene& scene, Document start) : scene_(scene), document_(std::move(start)) {}

  /// `quantities` has one for each of the table's rows, or none if its lines are not metrics.
  void add(const Page& drawn, const std::vector<const QuantityInfo*>& quantities) {
    Lines lines = lines_of(drawn.text());
    const size_t first_row = std::min(kLinesAboveRows, lines.size() - 1);
    const bool wants_all = matches(lines[1].text, scene_.search);
    bool has_title = false;
    for (size_t i = first_row; i < lines.size(); ++i) {
      const QuantityInfo* quantity = quantities.empty() ? nullptr : quantities.at(i - first_row);
      const size_t id = next_id_++;
      if (!wants_all && !is_wanted(lines[i], quantity)) continue;
      if (!std::exchange(has_title, true)) {
        const auto title = lines.begin() + (document_.body.empty() ? 1 : 0);
        document_.body.insert(document_.body.end(), title,
                              lines.begin() + static_cast<std::ptrdiff_t>(first_row));
      }
      add_row(std::move(lines[i]), id, quantity);
    }
  }

  void add_remark(std::string_view text, Style style) {
    Page page = scene_.page();
    page.end_line();
    page.paragraph("", text, style);
    append(document_, page.text());
  }

  Document finish() && {
    if (document_.items.empty()) add_remark("No metric matches.", Style::kPlain);
    document_.detail_height = std::max(kLeastDetailHeight, scene_.height / 6);
    return std::move(document_);
  }

 private:
  bool is_wanted(const Line& line, const QuantityInfo* quantity) const {
    if (matches(line.text, scene_.search)) return true;
    return quantity != nullptr &&
           (matches(quantity->key, scene_.search) || matches(quantity->name, scene_.search));
  }

  void add_row(Line line, size_t id, const QuantityInfo* quantity) {
    Item& item = document_.items.emplace_back(Item{document_.body.size(), id});
    document_.body.push_back(std::move(line));
    if (quantity == nullptr) return;
    item.metric = quantity->key;
    item.detail = [info = *quantity, terminal = scene_.options.terminal] {
      return brief_explanation(info, terminal);
    };
  }

  const Scene& scene_;
  Document document_;
  size_t next_id_ = 0;
};

Document own_tables(const Scene& scene) {
  const WorkloadReport& report = scene.reports.measured(scene.focus);
  const KernelReport& kernel = report.kernels.at(0);
  Tables tables(scene, headed_by(kernel, scene));
  if (scene.focus.baseline) {
    tables.add_remark("Nothing in the baseline is paired with this kernel.", Style::kWarning);
  }
  for (const ReportBlock& block : report.blocks) {
    for (const ReportTable& table : block.tables) {
      std::vector<const QuantityInfo*> quantities;
      for (const ReportRow& row : table.rows) {
        if (!table.per_channel) quantities.push_back(&report.quantities[row.quantity]);
      }
      Page page = scene.page();
      draw_metric_table(page, report, kernel, table, scene.options);
      tables.add(page, quantities);
    }
  }
  return std::move(tables).finish();
}

Document tables_side_by_side(const Scene& scene, const std::vector<KernelPair>& pairs) {
  Tables tables(scene, headed_by(scene.entry(), scene));
  const Comparison& comparison = scene.reports.comparison(scene.focus);
  for (const KernelPair& pair : pairs) {
    if (pair.title() != scene.entry().short_name) tables.add_remark(pair.title(), Style::kHeading);
    for (const TableChange& table : pair.tables) {
      std::vector<const QuantityInfo*> quantities;
      for (const MetricChange& change : table.rows) quantities.push_back(change.quantity);
      Page page = scene.page();
      SideBySide(page, comparison, scene.options.numbers).draw_table(table);
      tables.add(page, quantities);
    }
  }
  return std::move(tables).finish();
}

}  // namespace

Document tables_document(const Scene& scene) {
  if (!scene.focus.baseline) return own_tables(scene);
  const std::vector<KernelPair>& pairs = scene.reports.measured_pairs(scene.focus);
  return pairs.empty() ? own_tables(scene) : tables_side_by_side(scene, pairs);
}

}  // namespace ridge
