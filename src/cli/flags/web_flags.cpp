#include "cli/flags/web_flags.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/destination.h"
#include "cli/flags/flag_group.h"
#include "output/web/html_report.h"
#include "output/web/page.h"
#include "output/web/server.h"

namespace ridge::cli {

void WebFlags::add_to(CLI::App& command) {
  constexpr int kDefaultPort = 8050;
  constexpr int kHighestPort = 65535;
  const FlagGroup group{command, "Output"};
  auto* gui = group
                  .option("--gui", port_, "[PORT]",
                          "Explore in a browser, served on this port (default 8050)")
                  ->expected(0, 1)
                  ->default_str(std::to_string(kDefaultPort))
                  ->check(in_range(1, kHighestPort));
  auto* random =
      group.flag("--random-port", random_port_, "Explore in a browser, served on any free port");
  for (CLI::Option* option : {gui, random}) {
    option->excludes("--output-format", "--output-name", "--output", "--value");
  }
}

void WebFlags::serve(const session::Session& session, const Query& start, bool quiet) const {
  // A port that is taken should show before a long read.
  output::Server server(random_port_ ? 0 : *port_);
  const output::Api api(session.loaded(), start);
  print(server.url() + '\n');
  if (!quiet) warn("open that URL in a browser; Ctrl-C stops the server");
  server.serve(api);
}

void write_roofline_page(const Report& report, const Query& query, const fs::path& beside,
                         std::span<const fs::path> inputs) {
  const std::string name = replace_all(report.workloads.front().name, "/", "_");
  const fs::path path =
      (fs::is_regular_file(beside) ? beside.parent_path() : "") / ("roofline_" + name + ".html");
  try {
    // The user did not choose this name, so only an earlier page may give way.
    if (fs::is_regular_file(path) && !output::is_page(path)) {
      throw UsageError("{} is not a roofline of Ridge's, and so stays", path.native());
    }
    write_to(path, inputs, [&](File& out) { output::write_html_roofline(report, query, out); });
    warn("the interactive roofline is in " + path.native());
  } catch (const Error& error) {
    if (error.status() == Status::kInterrupted) throw;
    warn(fmt::format("no interactive roofline was written: {}", error.what()));
  }
}

}  // namespace ridge::cli
