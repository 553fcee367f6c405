#pragma once

#include <string>
#include <string_view>

#include "catalog/catalog.h"
#include "output/text/page.h"
#include "report/outline.h"

namespace ridge::output {

/// What --help prints.
std::string help_text(const CommandOutline& command, const Terminal& terminal);

/// Every command, in roff.
std::string man_page(const CommandOutline& program, std::string_view version);

/// Every command, in Markdown.
std::string command_reference(const CommandOutline& program);

/// Every metric of every chip, in Markdown.
std::string metric_reference(const Catalog& catalog);

/// Every code of a note, in Markdown.
std::string note_reference();

}  // namespace ridge::output
