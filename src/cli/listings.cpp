#include "cli/listings.h"

#include <CLI/CLI.hpp>

#include "cli/destination.h"
#include "output/text/catalog_text.h"

namespace ridge {

void ListingFlags::add_to(CLI::App& command) {
  const auto add = [&](const char* names, std::optional<std::string>& arch, const char* help) {
    const auto remember = [&arch](const CLI::results_t& words) {
      arch = words.empty() ? "" : words.front();
      return true;
    };
    command.add_option(names, remember, help)->expected(0, 1)->type_name("[ARCH]");
  };
  add("--list-metrics,--list-available-metrics", metrics_,
      "List the ids and keys of a chip's metrics");
  add("--list-blocks", blocks_, "List a chip's blocks and their aliases");
}

void ListingFlags::print_for(const Chip& chip) const {
  const Terminal terminal = Terminal::of_standard_output();
  print(metrics_ ? metrics_text(chip, terminal) : blocks_text(chip, terminal));
}

}  // namespace ridge
