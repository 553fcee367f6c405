#pragma once

#include "output/text/page.h"
#include "view/diagrams.h"

namespace ridge::output {

/// This draws the first series of a plot under its roofs, in dots.
void draw_roofline_picture(Page& page, const view::Plot& plot);

}  // namespace ridge::output
