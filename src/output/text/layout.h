#pragma once

#include <string>

#include "output/text/page.h"
#include "view/document.h"

namespace ridge::output {

/// This lays out a document for a terminal, with an empty line between its sections.
std::string to_text(const view::Document& document, const Terminal& terminal);

/// Adds one section to a page, after an empty line unless it is the first.
void draw_section(Page& page, const view::Section& section);

}  // namespace ridge::output
