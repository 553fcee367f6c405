#include "catalog/catalog.h"

#include <gtest/gtest.h>

#include <set>
#include <string>

#include "analysis/analysis.h"
#include "analysis/selection.h"

namespace ridge {
namespace {

const Catalog& catalog() {
  static const Catalog kCatalog;
  return kCatalog;
}

class EveryChip : public testing::TestWithParam<std::string> {};

/// One dispatch, with every counter that any metric of the chip reads.
Recording recording_with_all_counters(const Chip& chip) {
  std::set<std::string> names;
  for (const Metric& metric : chip.metrics()) {
    if (metric.supported) {
      chip.add_counters(metric.formula->expression, Chip::Alternatives::kAll, names);
    }
  }
  Recording recording{.device = {.arch = chip.arch()}};
  for (const char* fact : {"compute_units", "xcds", "shader_engines", "simds_per_cu",
                           "scalar_caches", "pipes", "l2_channels", "memory_channels", "wave_size",
                           "max_waves_per_cu", "clock_mhz", "memory_clock_mhz"}) {
    recording.device.facts[fact] = 4;
  }
  const uint32_t shape = recording.shapes.intern("kernel", 0, {4096, 256, 0, 0, 8, 0, 16});
  recording.dispatches.push_back({0, shape, 0, 1000});
  Pass& pass = recording.passes.emplace_back(Pass{"pass", {0}, {1000}});
  for (const std::string& name : names) {
    pass.counters.push_back({replace_all(name, "[]", "[0]")});
    pass.counters.back().values.push_back(1000);
  }
  return recording;
}

TEST_P(EveryChip, BindsEveryRowRuleSetAndRoof) {
  Query query{.every_block = true, .every_channel = true, .with_verdict = true};
  for (const auto& set : catalog().definitions().sets) query.blocks.push_back(set.first);
  const WorkloadReport report =
      analyze(recording_with_all_counters(catalog().chip(GetParam())), query, catalog());

  EXPECT_GT(report.rows().size(), 20U);
  EXPECT_TRUE(report.kernels.front().verdict);
  for (const ReportRow* row : report.rows()) {
    const QuantityInfo& quantity = report.quantities[row->quantity];
    // The calculator needs facts that are not published for every chip.
    if (!quantity.key.starts_with("occupancy.")) {
      EXPECT_EQ(join(quantity.lacks, " "), "") << quantity.key;
    }
    EXPECT_EQ(row->name.find('{'), std::string::npos) << quantity.key;
  }
}

INSTANTIATE_TEST_SUITE_P(Catalog, EveryChip, testing::ValuesIn(catalog().listed_architectures()));

TEST(Catalog, DescribesEveryMetric) {
  for (const MetricDefinition& metric : catalog().definitions().metrics) {
    EXPECT_FALSE(metric.about.empty()) << metric.key;
    for (const auto& about : metric.about) EXPECT_TRUE(about.second.ends_with('.')) << metric.key;
  }
}

TEST(Catalog, SetsNameOnlyMetrics) {
  for (const auto& [name, keys] : catalog().definitions().sets) {
    for (const std::string& key : keys) {
      EXPECT_NO_THROW(select_metrics(catalog().chip("gfx942"), {.blocks = {key}})) << name;
    }
  }
}

}  // namespace
}  // namespace ridge
