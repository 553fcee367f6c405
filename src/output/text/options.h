#pragma once

#include "output/text/page.h"
#include "view/format.h"

namespace ridge::output {

/// Adds to what the user chose about the content where it will be shown.
struct TextOptions : view::Options {
  Terminal terminal;
};

}  // namespace ridge::output
