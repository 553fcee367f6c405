#include <CLI/CLI.hpp>
#include <algorithm>
#include <exception>
#include <filesystem>
#include <memory>
#include <new>

#include "base/error.h"
#include "cli/analyze.h"
#include "cli/compare.h"
#include "cli/destination.h"
#include "cli/doctor.h"
#include "cli/explain.h"
#include "cli/listings.h"
#include "cli/numerics.h"
#include "cli/profile.h"
#include "cli/resources.h"
#include "cli/trace.h"

namespace ridge {
namespace {

/// Leaves the lists of flags that exclude each other to the error that mixing them gives.
class BriefHelp : public CLI::Formatter {
 public:
  BriefHelp() { column_width(34); }

  std::string make_option_opts(const CLI::Option* option) const override {
    const std::string text = Formatter::make_option_opts(option);
    return text.substr(0, std::min(text.find(" Needs:"), text.find(" Excludes:")));
  }
};

/// Takes the program to profile off the end of the command line. The parser must not see it: a list
/// such as "-b 5 7" would swallow the "--", and "[a,b]" would be split in two.
std::vector<std::string> take_application(int& argc, char** argv) {
  const std::vector<std::string> words(argv, argv + argc);
  if (argc < 2 || (words[1] != "profile" && words[1] != "trace")) return {};
  const auto mark = std::ranges::find(words, "--");
  if (mark == words.end()) return {};
  argc = static_cast<int>(mark - words.begin());
  return {mark + 1, words.end()};
}

Status run(int argc, char** argv) {
  const std::vector<std::string> application = take_application(argc, argv);
  CLI::App app("Ridge says what limits a GPU kernel, what to change, and whether it helped.",
               "ridge");
  app.set_version_flag("-v,--version", "ridge " RIDGE_VERSION);
  app.require_subcommand(0, 1);
  app.formatter(std::make_shared<BriefHelp>());
  ListingFlags listings;
  listings.add_to(app);
  add_profile_command(app, application);
  add_trace_command(app, application);
  add_analyze_command(app);
  add_compare_command(app);
  add_explain_command(app);
  add_resources_command(app);
  add_numerics_command(app);
  add_doctor_command(app);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Status::kDone;
  } catch (const CLI::ParseError& error) {
    throw UsageError("{}. See --help", error.what());
  }
  if (!app.get_subcommands().empty()) return Status::kDone;
  if (!listings.given()) {
    std::fputs(app.help().c_str(), stderr);
    return Status::kUsage;
  }
  listings.print_for_machine(Catalog());
  return Status::kDone;
}

Status run_and_report(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const Error& error) {
    warn(error.what());
    return error.status();
  } catch (const std::filesystem::filesystem_error& error) {
    warn(fmt::format("{}: {}", error.path1().native(), error.code().message()));
  } catch (const std::bad_alloc&) {
    warn("out of memory; select less with -b or -k");
  } catch (const std::exception& error) {
    warn(fmt::format("internal error: {}", error.what()));
  }
  return Status::kBadInput;
}

}  // namespace
}  // namespace ridge

int main(int argc, char** argv) { return static_cast<int>(ridge::run_and_report(argc, argv)); }
