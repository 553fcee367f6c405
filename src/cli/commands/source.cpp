#include "cli/commands/commands.h"

#include <memory>

#include "cli/destination.h"
#include "cli/flags/flag_group.h"
#include "cli/flags/nicknames.h"
#include "cli/flags/result_flags.h"
#include "cli/progress.h"
#include "code/binary_file.h"
#include "output/json/documents.h"
#include "output/text/layout.h"
#include "session/session.h"
#include "view/source/source.h"

namespace ridge::cli {
namespace {

/// Text shows so many of a binary's kernels, of which a library may have thousands.
constexpr size_t kDisassembledKernels = 10;

class SourceCommand {
 public:
  void add_to(CLI::App& command);
  void run() const;

 private:
  SourceReport of_workload(session::Options options) const;

  std::string workload_;
  std::string file_;
  std::vector<std::string> kernels_;
  std::vector<std::string> targets_;
  std::vector<fs::path> binaries_;
  std::string source_folder_;
  bool all_ = false;
  bool anonymous_ = false;
  bool quiet_ = false;
  ResultFlags output_;
};

void SourceCommand::add_to(CLI::App& command) {
  const FlagGroup inputs{command};
  const FlagGroup filters{command, "Filters"};
  auto* file = inputs.option("FILE", file_, "", "A program, library, code object or cubin");
  auto* path = inputs.option("-p,--path", workload_, "DIR",
                             "A workload, or rocprofv3's thread trace or PC samples");
  path->excludes(file);
  inputs
      .option("--binary", binaries_, "FILE", "The profiled program, if the workload lacks its code")
      ->needs(path);
  inputs.option("--source-dir", source_folder_, "DIR", "Look below this folder for source files");
  inputs.flag("-q,--quiet", quiet_, "Show no progress");

  filters
      .option("-k,--kernel", kernels_, "KERNEL",
              "These kernels: a part of a name, a glob, or a workload's rank by time")
      ->allow_extra_args(false);
  filters.option("--arch", targets_, "ARCH", "Only this target of the file: gfx942, or sm_90")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform([](const std::string& text) { return to_lower(text); })
      ->needs(file);
  filters.flag("--all", all_, "List every instruction and every line");

  output_.add_to(command, {}, "-p DIR");
  FlagGroup{command, "Output"}.flag("--anonymize", anonymous_, "Leave out folders and source text");
}

SourceReport SourceCommand::of_workload(session::Options options) const {
  if (!binaries_.empty()) {
    options.overrides.binaries =
        std::make_shared<std::vector<code::Binary>>(code::read_binaries(binaries_));
  }
  options.overrides.nicknames = read_nicknames({});
  if (!quiet_) options.begin_progress = begin_progress;
  const session::Session session({{workload_}}, std::move(options));
  return session.source(session.sole_workload_of(0), {.selection = {.kernels = kernels_}});
}

void SourceCommand::run() const {
  if (workload_.empty() && file_.empty()) {
    throw UsageError("say what to list: ridge source -p DIR, or ridge source FILE");
  }
  const session::Options options{.overrides = {.source_folder = source_folder_},
                                 .anonymous = anonymous_};
  const size_t most = output_.is_json() || all_ ? kNoLimit : kDisassembledKernels;
  const SourceReport report =
      file_.empty() ? of_workload(options)
                    : session::list_source(file_, {targets_, kernels_}, most, options);
  std::vector<fs::path> inputs = binaries_;
  inputs.emplace_back(file_.empty() ? workload_ : file_);
  const view::SourceOptions shown{.every_kernel = !file_.empty() || !kernels_.empty(),
                                  .every_instruction = all_};
  write_to(output_.path(), inputs, [&](File& out) {
    if (output_.is_json()) return output::write_json(report, out);
    out.write(output::to_text(view::source_report(report, shown), output_.terminal()));
  });
}

}  // namespace

void add_source_command(CLI::App& app) {
  const auto command = std::make_shared<SourceCommand>();
  CLI::App* parser = app.add_subcommand(
      "source", "Show where in a kernel's source and instructions the time goes");
  command->add_to(*parser);
  parser->callback([command] { command->run(); });
}

}  // namespace ridge::cli
