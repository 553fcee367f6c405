#pragma once

#include <CLI/CLI.hpp>
#include <optional>
#include <span>

#include "session/session.h"

namespace ridge::cli {

/// WebFlags holds the flags of `analyze` that lead to a browser.
class WebFlags {
 public:
  /// Call it after the command's other flags are added, some of which these exclude.
  void add_to(CLI::App& command);

  bool wants_server() const { return port_ || random_port_; }
  /// Prints the URL, and serves until the program is interrupted. The page begins with `start`.
  [[noreturn]] void serve(const session::Session& session, const Query& start, bool quiet) const;

 private:
  std::optional<int> port_;
  bool random_port_ = false;
};

/// Writes the report's roofline as a page in the folder of `beside`, or in the current one, and
/// says where. Failing that it only warns, since the page is not the command's main result.
void write_roofline_page(const Report& report, const Query& query, const fs::path& beside,
                         std::span<const fs::path> inputs);

}  // namespace ridge::cli
