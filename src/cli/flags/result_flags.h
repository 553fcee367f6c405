#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/file.h"
#include "output/text/page.h"

namespace ridge::cli {

/// This says how to set text for a file, or for standard output if `path` is empty.
output::Terminal terminal_for(const fs::path& path, bool plain);

/// ResultFlags holds the flags of a command whose result is text or JSON.
class ResultFlags {
 public:
  /// The command may have `more_formats`. If `analyze` shows the same in its page, `page_paths` are
  /// the flags with which it does.
  void add_to(CLI::App& command, const std::vector<std::string>& more_formats = {},
              std::string_view page_paths = "");

  bool is(std::string_view format) const { return format_ == format; }
  bool is_json() const { return is("json"); }
  /// The path is empty for standard output.
  fs::path path() const { return file_; }
  output::Terminal terminal() const { return terminal_for(file_, format_ == "txt"); }

 private:
  std::string format_;
  std::string file_;
};

}  // namespace ridge::cli
