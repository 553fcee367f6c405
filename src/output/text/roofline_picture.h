#pragma once

#include <string>

#include "output/text/page.h"
#include "report/roofline.h"

namespace ridge {

/// A level's name where room is short: "IC" for "Infinity Cache".
std::string tag_of(const Roof& level);

/// Its rate, and where that comes from.
std::string roof_text(const Roof& roof);

/// The plot of one kind of work under its roofs.
void draw_roofline_picture(Page& page, const Roofs& roofs, const WorkRate& work);

}  // namespace ridge
