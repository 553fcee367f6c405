#pragma once

#include <cstddef>

#include "output/text/page.h"
#include "view/document.h"

namespace ridge::output {

/// This draws a table as aligned columns, and cuts or drops some if it would not fit the page.
void draw_table(Page& page, const view::Table& table, size_t indent);

}  // namespace ridge::output
