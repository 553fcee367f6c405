#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "base/io/file.h"
#include "cli/flags/output_format.h"
#include "output/text/options.h"

namespace ridge::cli {

/// OutputFlags holds the flags of `analyze` that say what kind of file to write, and where.
class OutputFlags {
 public:
  void add_to(CLI::App& command);

  OutputFormat format() const;
  /// Says whether the result is tables and sentences for people to read.
  bool is_text() const {
    return format() == OutputFormat::kTerminal || format() == OutputFormat::kText ||
           format() == OutputFormat::kMarkdown;
  }
  /// The path is empty for standard output.
  fs::path path() const;
  bool overwrite() const { return overwrite_; }
  /// Adds the columns, and takes away the terminal's width and colours where they do not apply.
  output::TextOptions adapt(output::TextOptions options) const;

 private:
  std::string format_ = "stdout";
  std::string name_;
  std::string file_;
  bool overwrite_ = false;
  std::vector<size_t> columns_;
  std::vector<std::string> extra_columns_;
};

}  // namespace ridge::cli
