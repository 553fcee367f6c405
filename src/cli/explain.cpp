#include "cli/explain.h"

#include <CLI/CLI.hpp>
#include <memory>

#include "analysis/device_check.h"
#include "analysis/explain.h"
#include "analysis/selection.h"
#include "base/error.h"
#include "cli/destination.h"
#include "cli/query_flags.h"
#include "output/text/catalog_text.h"

namespace ridge {
namespace {

/// The key that a name stands for on all the chips that know it.
std::string key_named(const std::string& name, const std::vector<const Chip*>& chips) {
  std::map<std::string, std::vector<std::string>> chips_by_key;
  for (const Chip* chip : chips) {
    if (const Metric* metric = find_named_metric(*chip, name)) {
      chips_by_key[metric->key()].push_back(chip->arch());
    }
  }
  if (chips_by_key.empty()) {
    const auto richest = std::ranges::max_element(chips, {}, [](const Chip* chip) {
      return std::ranges::count(chip->metrics(), true, &Metric::supported);
    });
    fail_unknown_metric(**richest, name);
  }
  if (chips_by_key.size() == 1) return chips_by_key.begin()->first;
  std::vector<std::string> meanings;
  meanings.reserve(chips_by_key.size());
  for (const auto& [key, architectures] : chips_by_key) {
    meanings.push_back(fmt::format("{} on {}", key, list_some(architectures)));
  }
  throw UsageError("{} is {}. Give the key, or add --arch or -p", name, join(meanings, "; "));
}

struct ExplainCommand {
  std::string name;
  std::vector<std::string> paths;
  std::string arch;
  QueryFlags flags;

  Explanation from_catalog(const Catalog& catalog) const {
    std::vector<const Chip*> chips;
    for (const std::string& one :
         arch.empty() ? catalog.listed_architectures() : std::vector{arch}) {
      chips.push_back(&catalog.chip(one));
    }
    return explain_metric(key_named(name, chips), chips);
  }

  Explanation from_workload(const Catalog& catalog) const {
    const std::vector<Job> jobs = find_all_jobs(paths);
    Query query = flags.query();
    const std::vector chips = {
        &check_device(jobs.front().sources.front().device(), catalog, query).chip};
    Explanation explanation = explain_metric(key_named(name, chips), chips);

    query.blocks = {explanation.quantity.key};
    query.measured_entries = flags.text_options().listed_kernels;
    query.with_inputs = true;
    const Report report = flags.analyze(jobs, query, catalog);
    if (report.workloads.size() > 1) {
      throw UsageError("-p must name one workload, and {} were found", report.workloads.size());
    }
    const WorkloadReport& workload = report.workloads.front();
    warn_of(workload.notes);
    add_evaluations(workload, explanation);
    return explanation;
  }

  void run() const {
    const Catalog catalog = flags.catalog();
    const Explanation explanation = paths.empty() ? from_catalog(catalog) : from_workload(catalog);
    print(explanation_text(explanation, flags.text_options()));
  }
};

}  // namespace

void add_explain_command(CLI::App& app) {
  const auto command = std::make_shared<ExplainCommand>();
  CLI::App* parser = app.add_subcommand("explain", "Show a metric's meaning, formula and inputs");
  parser->add_option("METRIC", command->name, "A key, an id or a title")->type_name("")->required();
  auto* path = parser->add_option("-p,--path", command->paths, "Also show the values that went in")
                   ->type_name("DIR")
                   ->expected(1);
  parser->add_option("--arch", command->arch, "Only this chip's formula")
      ->type_name("ARCH")
      ->excludes(path);
  command->flags.add_to(*parser);
  parser->callback([command] { command->run(); });
}

}  // namespace ridge
