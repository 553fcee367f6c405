#pragma once

#include <string>
#include <string_view>

#include "report/roofline.h"

namespace ridge::view {

// These functions word the names and numbers that a roofline's plots and tables share.

/// Gives a level's name where room is short: "IC" for "Infinity Cache".
std::string level_tag(std::string_view level);
/// Gives "measured" or "data sheet".
std::string_view source_text(const Roof& roof);
/// Gives "5.51 TB/s", for a rate in the roof's unit.
std::string rate_text(double rate, const Roof& roof);
/// Gives "FLOP" or "OP", for a roof of work.
std::string_view operation_text(const Roof& roof);
/// Gives three digits, however small: "417", "0.0126", "3.05e-05".
std::string intensity_text(double intensity);

}  // namespace ridge::view
