#include "cli/web_flags.h"

#include <CLI/CLI.hpp>

#include "base/error.h"
#include "base/text.h"
#include "cli/destination.h"
#include "output/web/html_report.h"
#include "output/web/page.h"
#include "output/web/server.h"

namespace ridge {
namespace {

constexpr int kDefaultPort = 8050;
constexpr int kHighestPort = 65535;

/// What the page shows first. It asks for verdicts and tables itself, as its views need them.
Query first_view(const QueryFlags& flags, Query query) {
  // Choosing roofs adds their block, which is no choice of tables.
  std::erase(query.blocks, "roof");
  query.every_block = query.every_channel = query.with_verdict = false;
  query.measured_entries = flags.text_options().listed_kernels;
  query.listed_dispatches = 0;
  query.sampled_rows = kNoLimit;
  return query;
}

}  // namespace

void WebFlags::add_to(CLI::App& command) {
  auto* gui =
      command
          .add_option("--gui", port_, "Explore in a browser, served on this port (default 8050)")
          ->type_name("[PORT]")
          ->expected(0, 1)
          ->default_str(std::to_string(kDefaultPort))
          ->check(CLI::Range(1, kHighestPort).description(""));
  auto* random = command.add_flag("--random-port", random_port_,
                                  "Explore in a browser, served on any free port");
  for (CLI::Option* option : {gui, random}) {
    option->group("Output");
    for (const char* other : {"--output-format", "--output-name", "--output", "--value"}) {
      option->excludes(other);
    }
  }
}

void WebFlags::serve(const std::vector<Job>& jobs, const QueryFlags& flags, const Query& asked,
                     const Catalog& catalog) const {
  // A port that is taken should show before a long read.
  Server server(random_port_ ? 0 : *port_);
  const LoadedWorkloads workloads = flags.load(jobs, catalog);
  const Answers answers(workloads, first_view(flags, asked));
  print(server.url() + '\n');
  if (!flags.quiet()) warn("open that URL in a browser; Ctrl-C stops the server");
  server.serve(answers);
}

void write_html(const std::vector<Job>& jobs, const QueryFlags& flags, const Query& asked,
                const Catalog& catalog, File& out) {
  const LoadedWorkloads workloads = flags.load(jobs, catalog);
  write_html_report(Answers(workloads, first_view(flags, asked)), out);
}

void write_roofline_page(const Report& report, const Query& query, const fs::path& beside,
                         std::span<const fs::path> inputs) {
  const std::string name = replace_all(report.workloads.front().name, "/", "_");
  const fs::path path =
      (fs::is_regular_file(beside) ? beside.parent_path() : "") / ("roofline_" + name + ".html");
  try {
    // The user did not choose this name, so only an earlier page may give way.
    if (fs::is_regular_file(path) && !is_page(path)) {
      throw UsageError("{} is not a roofline of Ridge's, and so stays", path.native());
    }
    write_to(path, inputs, [&](File& out) { write_html_roofline(report, query, out); });
    warn("the interactive roofline is in " + path.native());
  } catch (const Error& error) {
    if (error.status() == Status::kInterrupted) throw;
    warn(fmt::format("no interactive roofline was written: {}", error.what()));
  }
}

}  // namespace ridge
