#pragma once

#include <string>
#include <string_view>

namespace ridge::inline base {

/// Appends the shortest digits that read back as `value`, which must be finite.
void append_exact(std::string& text, double value);

/// "1,234.50" for 1234.5 and two decimals.
std::string with_decimals(double value, int decimals);

/// "+1.5" or "-1.5", and "0.0" for what rounds to neither.
std::string with_sign(double value, int decimals);

/// Three significant digits, or all the whole ones: "0.0421", "9.82", "16,384".
std::string brief(double value);

/// "4.43 ms".
std::string brief_duration(double nanoseconds);

/// "547 GB/s" or "5.51 TB/s", for a rate in thousands of millions of `unit` ("B/s", "FLOP/s").
std::string brief_rate(double giga, std::string_view unit);

/// "268 MB".
std::string brief_bytes(double bytes);

}  // namespace ridge::inline base
