#include "cli/profile.h"

#include <CLI/CLI.hpp>
#include <memory>

#include "analysis/selection.h"
#include "base/error.h"
#include "base/text.h"
#include "catalog/catalog.h"
#include "cli/analyze.h"
#include "cli/destination.h"
#include "collect/collector.h"
#include "collect/plan.h"
#include "collect/workload_writer.h"
#include "import/recording_builder.h"

namespace ridge {
namespace {

/// With no selector, those of every block.
std::vector<const Metric*> selected_metrics(const Chip& chip,
                                            const std::vector<std::string>& blocks) {
  const Selection selection = select_metrics(
      chip, {.blocks = blocks, .every_block = blocks.empty(), .every_channel = true});
  if (selection.every_counter || !selection.counters.empty()) {
    throw UsageError("profile -b takes blocks and metrics, not counters");
  }
  std::vector<const Metric*> metrics = selection.metrics;
  for (const SelectedBlock& block : selection.blocks) {
    for (const SelectedTable& table : block.tables) {
      for (const Row* row : table.rows) metrics.push_back(row->metric);
    }
  }
  return metrics;
}

class ProfileCommand {
 public:
  void add_to(CLI::App& command);
  /// `unparsed` is what the parser left of the command line.
  void run(std::vector<std::string> unparsed) const;

 private:
  Command application(std::vector<std::string> unparsed) const;

  std::string name_;
  std::vector<std::string> blocks_;
  bool overwrite_ = false;
  std::string program_;
};

void ProfileCommand::add_to(CLI::App& command) {
  command.add_option("-n,--name", name_, "Write the workload to workloads/NAME/MODEL")
      ->type_name("NAME")
      ->required();
  command.add_option("-b,--block", blocks_, "Collect only this block or metric; may be repeated")
      ->type_name("B")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_flag("--overwrite", overwrite_, "Replace a workload of that name");
  command.add_option("APP", program_, "After --, the program and its arguments")
      ->type_name("")
      ->required();
  // The arguments are left unparsed, because as a list CLI11 would split "[a,b]" in two.
  command.prefix_command();
}

Command ProfileCommand::application(std::vector<std::string> unparsed) const {
  if (unparsed.empty() || unparsed.front() != "--") {
    throw UsageError(
        "{}write ridge profile -n NAME [-b B]... [--overwrite] -- APP ARGS",
        unparsed.empty() ? "" : fmt::format("{} was not expected; ", unparsed.front()));
  }
  unparsed.front() = program_;
  return {.arguments = std::move(unparsed)};
}

void ProfileCommand::run(std::vector<std::string> unparsed) const {
  const Command command = application(std::move(unparsed));
  if (name_.empty() || name_.starts_with('.') || name_.find('/') != std::string::npos) {
    throw UsageError("the name '{}' must be that of one visible folder, such as vcopy", name_);
  }
  const std::unique_ptr<Collector> collector = open_collector();
  Device device = collector->device();
  const fs::path folder = fs::path("workloads") / name_ / device.model;
  check_workload_target(folder, overwrite_);
  const Catalog catalog;
  const Chip& chip = catalog.chip(device.arch);
  const RunPlan plan = plan_metrics(chip, selected_metrics(chip, blocks_));

  std::vector<Run> runs = collector->run(command, plan);
  device.details.emplace_back("workload_name", name_);
  device.details.emplace_back("command", join(command.arguments, " "));
  write_workload(build_recording(std::move(device), std::move(runs)), folder, overwrite_);
  warn(fmt::format("wrote {}", folder.native()));
  print_default_analysis(folder);
}

}  // namespace

void add_profile_command(CLI::App& app) {
  const auto command = std::make_shared<ProfileCommand>();
  CLI::App* parser = app.add_subcommand("profile", "Run a program and measure its kernels");
  command->add_to(*parser);
  parser->callback([command, parser] { command->run(parser->remaining()); });
}

}  // namespace ridge
