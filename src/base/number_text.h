// These functions write numbers as text, either exactly or rounded for people.
#pragma once

#include <string>
#include <string_view>

namespace ridge::inline base {

/// Appends the shortest digits that read back as `value`, which must be finite.
void append_exact(std::string& text, double value);

/// Returns "1,234.50" for 1234.5 and two decimals.
std::string with_decimals(double value, int decimals);

/// Returns "+1.5" or "-1.5", and "0.0" for what rounds to neither.
std::string with_sign(double value, int decimals);

/// Returns three significant digits, or all the whole ones: "0.0421", "9.82", "16,384".
std::string brief(double value);

/// Returns "4.43 ms".
std::string brief_duration(double nanoseconds);

/// Returns "547 GB/s" or "5.51 TB/s" for a rate in billions of `unit` ("B/s", "FLOP/s").
std::string brief_rate(double giga, std::string_view unit);

/// Returns "268 MB".
std::string brief_bytes(double bytes);

}  // namespace ridge::inline base
