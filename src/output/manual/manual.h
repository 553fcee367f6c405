#pragma once

// These functions write the help and the reference pages from the program's own definitions.

#include <string>
#include <string_view>

#include "catalog/catalog.h"
#include "output/text/page.h"
#include "report/outline.h"

namespace ridge::output {

/// Gives what --help prints.
std::string help_text(const CommandOutline& command, const Terminal& terminal);

/// Describes every command, in roff.
std::string man_page(const CommandOutline& program, std::string_view version);

/// Describes every command, in Markdown.
std::string command_reference(const CommandOutline& program);

/// Describes every metric of every chip, in Markdown.
std::string metric_reference(const Catalog& catalog);

/// Describes every code of a note, in Markdown.
std::string note_reference();

}  // namespace ridge::output
