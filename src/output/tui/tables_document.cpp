#include <algorithm>
#include <span>
#include <utility>

#include "base/text.h"
#include "output/tui/documents.h"
#include "view/comparison/pair.h"
#include "view/comparison/side_by_side.h"
#include "view/metrics.h"
#include "view/workload.h"

namespace ridge::output {
namespace {

constexpr size_t kLeastDetailHeight = 5;
/// A table starts with its title and its headings.
constexpr size_t kLinesAboveRows = 2;

/// Gathers drawn tables into a document, without the rows that the search leaves out.
class Tables {
 public:
  Tables(const Scene& scene, const KernelReport& kernel)
      : scene_(scene), document_(headed({view::kernel_heading(kernel)}, scene)) {}

  /// `quantities` has one for each of the table's rows, or none if its lines are not metrics.
  void add(const view::Section& table, const std::vector<const QuantityInfo*>& quantities) {
    Lines lines = scene_.lines({table});
    const size_t first_row = std::min(kLinesAboveRows, lines.size() - 1);
    const bool wants_all = matches(lines.front().text, scene_.search);
    bool has_title = false;
    for (size_t i = first_row; i < lines.size(); ++i) {
      const QuantityInfo* quantity = quantities.empty() ? nullptr : quantities.at(i - first_row);
      const size_t id = next_id_++;
      if (!wants_all && !is_wanted(lines[i], quantity)) continue;
      if (!std::exchange(has_title, true)) add_apart(std::span(lines).first(first_row));
      add_row(std::move(lines[i]), id, quantity);
    }
  }

  void add_notice(const view::Section& notice) { add_apart(scene_.lines({notice})); }

  Document finish() && {
    if (document_.items.empty()) {
      add_notice(view::Section{.is_flush = true}.say("No metric matches."));
    }
    document_.detail_height = std::max(kLeastDetailHeight, scene_.height / 6);
    return std::move(document_);
  }

 private:
  void add_apart(std::span<const Line> lines) {
    if (!document_.body.empty()) document_.body.emplace_back();
    document_.body.insert(document_.body.end(), lines.begin(), lines.end());
  }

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
      return lines_of(to_text({view::metric_summary(info)}, terminal));
    };
  }

  const Scene& scene_;
  Document document_;
  size_t next_id_ = 0;
};

Document own_tables(const Scene& scene) {
  const WorkloadReport& report = scene.reports.measured(scene.focus);
  const KernelReport& kernel = report.kernels.at(0);
  Tables tables(scene, kernel);
  if (scene.focus.baseline) tables.add_notice(view::unpaired_notice());
  for (const ReportBlock& block : report.blocks) {
    for (const ReportTable& table : block.tables) {
      std::vector<const QuantityInfo*> quantities;
      for (const ReportRow& row : table.rows) {
        if (!table.per_channel) quantities.push_back(&report.quantities[row.quantity]);
      }
      tables.add(view::metric_table(report, kernel, table, scene.options), quantities);
    }
  }
  return std::move(tables).finish();
}

Document tables_side_by_side(const Scene& scene, const std::vector<KernelPair>& pairs) {
  Tables tables(scene, scene.entry());
  const Comparison& comparison = scene.reports.comparison(scene.focus);
  for (const KernelPair& pair : pairs) {
    if (pair.title() != scene.entry().short_name) {
      tables.add_notice({.title = pair.title(), .rank = view::Rank::kName});
    }
    for (const TableChange& table : pair.tables) {
      std::vector<const QuantityInfo*> quantities;
      for (const MetricChange& change : table.rows) quantities.push_back(change.quantity);
      tables.add(view::SideBySide(comparison, scene.options.numbers).table(table), quantities);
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

}  // namespace ridge::output
