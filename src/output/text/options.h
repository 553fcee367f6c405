#pragma once

#include "output/text/page.h"
#include "view/format.h"

namespace ridge::output {

/// These options add the terminal to what the user chose about the content.
struct TextOptions : view::Options {
  Terminal terminal;
};

}  // namespace ridge::output
